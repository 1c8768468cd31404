#include "inspect/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/text.hpp"

namespace warpscope::inspect {

std::string Place::name() const { return known() ? fmt::format("{}:{}", file, line) : file; }

void LaunchGroup::add(const LaunchGroup& other) {
  launches += other.launches;
  blocks += other.blocks;
  simulated_blocks += other.simulated_blocks;
  shapes_differ = shapes_differ || other.shapes_differ || grid != other.grid || block != other.block;
  counters += other.counters;
  if (other.milliseconds) milliseconds = milliseconds.value_or(0) + *other.milliseconds;
  for (const simulator::LineCounters& added : other.lines) {
    const auto same = std::ranges::find_if(
        lines, [&](const simulator::LineCounters& each) { return each.line == added.line && each.file == added.file; });
    if (same == lines.end()) {
      lines.push_back(added);
    } else {
      same->counters += added.counters;
    }
  }
}

std::string_view name_of(Verdict verdict) {
  constexpr auto names =
      std::to_array<std::string_view>({"passed", "findings", "failed", "crashed", "timed-out", "out-of-memory",
                                       "compile-error", "unsupported", "unreadable"});
  return names.at(static_cast<std::size_t>(verdict));
}

ExitStatus Report::exit_status() const {
  switch (verdict) {
    case Verdict::passed: return ExitStatus::done;
    case Verdict::compile_error:
    case Verdict::unreadable: return ExitStatus::bad_input;
    case Verdict::unsupported: return ExitStatus::machine;
    default: return ExitStatus::difference;
  }
}

std::string Report::ending() const {
  if (verdict == Verdict::unsupported)
    return status ? "The program was stopped at something that is not simulated." : "The program was not run.";
  if (!status) return "The program does not compile.";
  if (verdict == Verdict::timed_out)
    return fmt::format("The program was stopped at the limit of {} s, which --time-limit raises.", limits.seconds);
  if (verdict == Verdict::out_of_memory) {
    return fmt::format("The program was stopped at {} of memory. --memory-limit raises that, up to what is free.",
                       format_bytes(static_cast<double>(limits.memory_bytes)));
  }
  if (signal != 0)
    return fmt::format("The program was ended by signal {} ({}).", signal, lower_case(strsignal(signal)));
  return fmt::format("The program returned {}.", *status);
}

}  // namespace warpscope::inspect
