#include "inspect/transcript.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace warpscope::inspect {

void Transcript::add(simulator::Backtrace backtrace) { backtraces[backtrace.call] = std::move(backtrace.addresses); }

void Transcript::add(simulator::Finding finding) {
  std::string key = fmt::format("{} {} {}", name_of(finding.code), finding.kernel, finding.allocation);
  for (simulator::Place& place : finding.places) {
    // If a place in a kernel turns out to have no line of the user's, the launch stands in for it.
    if (place.call == simulator::no_call && !finding.kernel.empty()) place.call = latest_launch_;
    if (place.site.block >= 0) place.site.launch = launch_count - 1;
    key += fmt::format(" {}:{}:{}", place.file, place.line, place.call);
  }
  if (finding.places.empty() && !finding.kernel.empty()) finding.places.push_back({.call = latest_launch_});
  const auto [number, is_new] = finding_numbers_.try_emplace(key, findings.size());
  if (is_new) {
    findings.push_back(std::move(finding));
  } else {
    findings[number->second].count += finding.count;
  }
}

void Transcript::add(simulator::Refusal refusal) {
  if (refusal.place.call == simulator::no_call) refusal.place.call = latest_launch_;
  refusals.push_back(std::move(refusal));
}

void Transcript::add(simulator::LaunchReport report) {
  latest_launch_ = report.call;
  progress = {};
  LaunchGroup launch{{std::move(report)}};
  launch.blocks = launch.grid.count();

  const auto [number, is_new] = group_numbers_.try_emplace({launch.kernel, launch.call}, groups.size());
  if (is_new) {
    groups.push_back(launch);
  } else {
    groups[number->second].add(launch);
  }
  groups_of_untimed_[launch_count++] = number->second;
  if (groups_of_untimed_.size() > most_launches) groups_of_untimed_.erase(groups_of_untimed_.begin());

  launch_bytes_ += sizeof(Launch) + launch.kernel.size();
  for (const simulator::LineCounters& line : launch.lines) launch_bytes_ += sizeof line + line.file.size();
  if (launches.size() < most_launches && launch_bytes_ <= most_launch_bytes)
    launches.push_back(std::move(static_cast<Launch&>(launch)));
}

void Transcript::add(const simulator::LaunchTime& time) {
  const auto untimed = groups_of_untimed_.extract(time.launch);
  if (!untimed) return;
  std::optional<double>& sum = groups[untimed.mapped()].milliseconds;
  sum = sum.value_or(0) + time.milliseconds;
  if (time.launch < std::ssize(launches)) launches[time.launch].milliseconds = time.milliseconds;
}

// Arrays come in the order of their numbers, and the latest may come again with more facts.
void Transcript::add(simulator::ArrayReport array) {
  constexpr int most_arrays = 100'000;
  if (array.number < 0 || array.number > std::ssize(capture.arrays) || array.number == most_arrays) return;
  if (array.number == std::ssize(capture.arrays)) capture.arrays.emplace_back();
  capture.arrays[array.number] = std::move(array);
}

void Transcript::add(simulator::CallReport call) {
  if (capture.calls.size() < simulator::most_captured_calls) capture.calls.push_back(std::move(call));
}

void Transcript::add(simulator::LaunchCapture launch) {
  const auto is_known = [&](const simulator::ArrayState& state) {
    return state.array >= 0 && state.array < std::ssize(capture.arrays);
  };
  if (capture.launches.size() < simulator::most_captured_launches && std::ranges::all_of(launch.before, is_known) &&
      std::ranges::all_of(launch.after, is_known))
    capture.launches[launch.launch] = std::move(launch);
}

bool Transcript::has(simulator::Code code) const {
  return std::ranges::count(findings, code, &simulator::Finding::code) > 0;
}

}  // namespace warpscope::inspect
