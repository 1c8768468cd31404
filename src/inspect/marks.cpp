#include "inspect/marks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/files/csv.hpp"
#include "core/files/destination.hpp"
#include "core/text.hpp"

namespace warpscope::inspect {
namespace {

std::string marks_header() {
  std::string header = "file,verdict,status,findings,code,place,line,text,last_output,on,launches,time_ms";
  for (const auto& [name, field] : simulator::counter_fields) header += fmt::format(",{}", name);
  return header + ",active_lanes\n";
}

// A harness most often prints its result last.
std::string last_line(std::string_view output) {
  constexpr std::size_t longest = 1000;
  output = trim(output);
  return one_line(output.substr(output.rfind('\n') + 1, longest));
}

std::string marks_row(const std::string& submission, const Report& report) {
  simulator::Counters counters;
  std::optional<double> milliseconds;
  for (const LaunchGroup& group : report.groups) {
    counters += group.counters;
    if (group.milliseconds) milliseconds = milliseconds.value_or(0) + *group.milliseconds;
  }
  const auto if_it_ran = [&](const auto& value) { return report.status ? fmt::to_string(value) : ""; };
  const Note complaint = main_complaint(report);
  const bool is_finding = !report.findings.empty() && report.unsupported.empty();
  std::vector<std::string> cells{csv_text(submission),
                                 std::string(name_of(report.verdict)),
                                 if_it_ran(report.status.value_or(0)),
                                 if_it_ran(report.findings.size()),
                                 std::string(is_finding ? name_of(report.findings.front().code) : ""),
                                 csv_text(complaint.place.file),
                                 complaint.place.known() ? std::to_string(complaint.place.line) : "",
                                 csv_text(one_line(complaint.text)),
                                 csv_text(last_line(report.output.text)),
                                 report.card.empty() ? "simulator" : "gpu",
                                 if_it_ran(report.launch_count),
                                 milliseconds ? fmt::format("{:.6g}", *milliseconds) : ""};
  for (const auto& [name, field] : simulator::counter_fields) cells.push_back(if_it_ran(counters.*field));
  cells.push_back(if_it_ran(fmt::format("{:.2f}", counters.active_lanes())));
  return fmt::format("{}\n", fmt::join(cells, ","));
}

}  // namespace

Note main_complaint(const Report& report) {
  if (report.verdict == Verdict::passed) return {};
  if (!report.unsupported.empty())
    return {"It uses " + report.unsupported.front().text + ", which is not simulated.",
            report.unsupported.front().place};
  if (!report.findings.empty()) {
    const Finding& first = report.findings.front();
    return {first.text, first.places.empty() ? Place{} : first.places.front()};
  }
  const auto error = std::ranges::find_if(report.diagnostics, &Diagnostic::error);
  if (error != report.diagnostics.end()) return {error->text, error->place};
  // The runtime's last remark is about the crash.
  const bool has_line = report.verdict == Verdict::crashed && !report.remarks.empty();
  return {report.ending(), has_line ? report.remarks.back().place : Place{}};
}

MarksFile::MarksFile(std::filesystem::path path) : path_(std::move(path)), text_(marks_header()) {
  std::error_code absent;
  if (destination_of(path_).descriptor || std::filesystem::is_other(path_, absent)) stream_.emplace(path_);
}

void MarksFile::add(const std::string& submission, const Report& report) {
  text_ += marks_row(submission, report);
  if (stream_) {
    stream_->write(std::exchange(text_, {}));
    stream_->commit();
    return;
  }
  OutputFile file(path_);
  file.write(text_);
  file.commit();
}

}  // namespace warpscope::inspect
