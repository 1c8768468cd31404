#include "inspect/resolve.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "inspect/names.hpp"

namespace warpscope::inspect {
namespace {

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  if (from.empty()) return;
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
}

void name_array(std::string& text, const std::string& name) {
  if (name.empty()) {
    if (text.starts_with(simulator::array_mark)) text.replace(0, simulator::array_mark.size(), "An array");
    replace_all(text, ". " + std::string(simulator::array_mark), ". An array");
  }
  replace_all(text, simulator::array_mark, name.empty() ? "an array" : name);
}

struct Resolver {
  std::map<simulator::HostCall, Place> host_lines;
  UserFiles& files;

  Place place_of(const simulator::Place& given) {
    Place place = files.place(given.file, given.line);
    if (!place.known()) place = host_lines[given.call];
    place.note = given.note;
    place.site = given.site;
    return place;
  }

  Finding finding_of(simulator::Finding given) {
    if (given.allocation != simulator::no_call &&
        std::ranges::count(given.places, given.allocation, &simulator::Place::call) == 0)
      given.places.push_back(
          {.call = given.allocation, .note = std::string(simulator::array_mark) + " is allocated here"});
    std::string array = array_allocated_by(host_lines[given.allocation].source);
    if (!array.empty()) array = '`' + array + '`';
    Finding finding{given.code, given.text, given.kernel, {}, given.count};
    replace_all(finding.text, given.kernel, short_kernel_name(given.kernel));
    name_array(finding.text, array);
    for (const simulator::Place& each : given.places) {
      Place place = place_of(each);
      replace_all(place.note, given.kernel, short_kernel_name(given.kernel));
      replace_all(place.note, simulator::array_mark, array.empty() ? "the array" : array);
      if (place.known()) finding.places.push_back(place);
    }
    return finding;
  }

  void name_files(Launch& launch) {
    const Place& host = host_lines[launch.call];
    launch.place = {host.file, host.line};
    for (simulator::LineCounters& line : launch.lines) {
      line.file = files.name_of(line.file);
      if (line.file.empty()) line.line = 0;
    }
  }
};

std::vector<Finding> merged_findings(const Transcript& transcript, Resolver& resolver) {
  std::vector<Finding> findings;
  std::map<std::tuple<simulator::Code, std::string, std::set<std::string>>, std::size_t> numbers;
  for (const simulator::Finding& given : transcript.findings) {
    Finding finding = resolver.finding_of(given);
    std::set<std::string> lines;
    for (const Place& place : finding.places) lines.insert(place.name());
    const auto [number, is_new] = numbers.try_emplace({finding.code, finding.kernel, lines}, findings.size());
    if (is_new) {
      findings.push_back(std::move(finding));
    } else {
      findings[number->second].count += finding.count;
    }
  }
  return findings;
}

std::vector<LaunchGroup> merged_groups(std::vector<LaunchGroup> by_call, Resolver& resolver) {
  std::vector<LaunchGroup> groups;
  std::map<std::pair<std::string, std::string>, std::size_t> numbers;
  for (LaunchGroup& group : by_call) {
    resolver.name_files(group);
    const auto [number, is_new] = numbers.try_emplace({group.kernel, group.place.name()}, groups.size());
    if (is_new) {
      groups.push_back(std::move(group));
    } else {
      groups[number->second].add(group);
    }
  }
  for (LaunchGroup& group : groups) {
    for (const simulator::LineCounters& line : group.lines)
      group.sources.push_back(resolver.files.named_place(line.file, line.line).source);
  }
  return groups;
}

}  // namespace

void resolve(Transcript transcript, std::map<simulator::HostCall, Place> host_lines, UserFiles& files, Report& report) {
  Resolver resolver{std::move(host_lines), files};
  report.findings = merged_findings(transcript, resolver);
  for (const simulator::Refusal& refusal : transcript.refusals)
    report.unsupported.push_back({refusal.what, resolver.place_of(refusal.place)});
  for (const simulator::Remark& remark : transcript.remarks)
    report.remarks.push_back({remark.text, resolver.host_lines[remark.call]});
  report.launch_count = transcript.launch_count;
  report.launches = std::move(transcript.launches);
  for (Launch& launch : report.launches) resolver.name_files(launch);
  report.groups = merged_groups(std::move(transcript.groups), resolver);
  report.capture = std::move(transcript.capture);
  report.capture.host_lines = std::move(resolver.host_lines);
  report.capture.file_names = files.names();
  report.capture.library_folders = files.library_folders();
}

}  // namespace warpscope::inspect
