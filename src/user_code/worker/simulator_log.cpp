#include "user_code/worker/simulator_log.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/error.hpp"
#include "user_code/compile/glue.hpp"
#include "user_code/compile/log.hpp"

namespace warpscope::user_code {
namespace {

using simulator::Code;

// 0 for a place that is not in the user's text.
int own_line(const simulator::Place& place) { return place.file.ends_with(user_part) ? place.line : 0; }

std::vector<int> own_lines(const simulator::Finding& finding) {
  std::vector<int> lines;
  for (const simulator::Place& place : finding.places) {
    if (own_line(place) != 0 && std::ranges::count(lines, place.line) == 0) lines.push_back(place.line);
  }
  return lines;
}

// "Line 12: ", "Lines 20 and 14: ", or "Line 3 of tile.cuh: ". Empty if the finding has no line.
std::string heading_of(const simulator::Finding& finding) {
  const std::vector<int> lines = own_lines(finding);
  if (!lines.empty()) return fmt::format("Line{} {}: ", lines.size() > 1 ? "s" : "", fmt::join(lines, " and "));
  if (finding.places.empty() || finding.places.front().line == 0) return {};
  const simulator::Place& place = finding.places.front();
  return fmt::format("Line {} of {}: ", place.line, std::filesystem::path(place.file).filename().string());
}

// Whether a finding of this kind can be what ends a launch.
bool can_be_fatal(Code code) {
  return std::ranges::count(std::array{Code::out_of_bounds, Code::misaligned, Code::host_pointer, Code::freed,
                                       Code::trap, Code::time_limit},
                            code) > 0;
}

// Completes "It crashed: ".
std::string crash_at(const simulator::Finding& finding, int line) {
  const std::string subject = line != 0 ? fmt::format("line {}", line) : "it";
  if (finding.code == Code::trap) return line != 0 ? "it trapped at " + subject : "it trapped";
  if (finding.code == Code::misaligned) return subject + " uses an address that is not a multiple of its type's size";
  const bool reads = !finding.places.empty() && finding.places.front().note.ends_with("reads here");
  return fmt::format("{} {} outside its arrays", subject, reads ? "reads" : "writes");
}

}  // namespace

SimulatorLog::SimulatorLog() : file_(memfd_create("warpscope-messages", MFD_CLOEXEC)) {
  fcntl(file_.get(), F_SETFL, O_APPEND);
}

void SimulatorLog::gather() {
  std::string text(std::max<off_t>(lseek(file_.get(), 0, SEEK_END), 0), '\0');
  if (pread(file_.get(), text.data(), text.size(), 0) < 0 || ftruncate(file_.get(), 0) != 0)
    throw MachineError("the simulator's findings cannot be read");
  refusal_.reset();
  last_fatal_.reset();
  for (const std::string_view line : lines_of(text)) {
    const std::optional<simulator::Message> message = simulator::decode_message(line);
    if (!message) continue;
    if (const auto* finding = std::get_if<simulator::Finding>(&*message)) add(*finding);
    if (const auto* refusal = std::get_if<simulator::Refusal>(&*message)) refusal_ = *refusal;
    if (const auto* launch = std::get_if<simulator::LaunchReport>(&*message))
      instructions_ += launch->counters.warp_instructions;
  }
}

void SimulatorLog::add(const simulator::Finding& finding) {
  if (!finding.kernel.empty() && can_be_fatal(finding.code)) last_fatal_ = finding;
  // A Fault tells of these two.
  if (finding.code == Code::launch_refused || finding.code == Code::time_limit) return;
  SimulatorFinding own{finding.code, finding.text, own_lines(finding)};
  if (std::ranges::any_of(findings_, [&](const SimulatorFinding& known) { return known.is_like(own); })) return;

  const bool is_named = finding.allocation >= 0 && finding.allocation < std::ssize(argument_names_);
  const std::string array = is_named ? '`' + argument_names_[finding.allocation] + '`' : "an array";
  for (std::size_t at = 0; (at = own.text.find(simulator::array_mark)) != std::string::npos;)
    own.text.replace(at, simulator::array_mark.size(), array);
  own.text.insert(0, heading_of(finding));
  findings_.push_back(std::move(own));
}

Fault SimulatorLog::explain(const Fault& crash, double time_limit) const {
  if (refusal_) {
    const int line = own_line(refusal_->place);
    return {Fault::Kind::not_simulated, refusal_->what + (line != 0 ? fmt::format(", on line {}", line) : ""),
            crash.shape, line};
  }
  if (!last_fatal_) return crash;
  const std::vector<int> lines = own_lines(*last_fatal_);
  const int line = lines.empty() ? 0 : lines.front();
  if (last_fatal_->code != Code::time_limit)
    return {Fault::Kind::crashed, crash_at(*last_fatal_, line), crash.shape, line};
  return {Fault::Kind::timed_out,
          fmt::format("it did not finish within the time limit of {:g} s in the simulator{}", time_limit,
                      line != 0 ? fmt::format(", and was at line {}", line) : ""),
          crash.shape, line};
}

void send_message(const simulator::Message& message, int descriptor) {
  const std::string line = simulator::encode(message) + '\n';
  if (write(descriptor, line.data(), line.size()) != std::ssize(line))
    throw MachineError("there is no memory for the simulator's findings");
}

}  // namespace warpscope::user_code
