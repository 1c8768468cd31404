#include "cli/run/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/terminal.hpp"
#include "core/files/destination.hpp"
#include "core/text.hpp"
#include "engine/model/bounds_policy.hpp"

namespace warpscope::cli {

void attempt_all(const std::vector<std::function<void()>>& saves) {
  std::exception_ptr failure;
  for (const std::function<void()>& save : saves) {
    try {
      save();
    } catch (const std::runtime_error&) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

std::ostream& summary_stream(const Request& request, std::ostream& out) {
  const bool result_on_stdout =
      std::ranges::any_of(request.outputs, [](const auto& output) { return same_destination(output.second, "-"); });
  return result_on_stdout && !request.json ? std::cerr : out;
}

void print_summary(const ReadyJob& job, Json report, double steps, double seconds, int ranks, std::ostream& out) {
  const Implementation& chosen = *job.candidate.implementation;
  if (job.request.json) {
    report["impl"] = chosen.name;
    report["compute_ms"] = 1e3 * seconds;
    if (ranks > 1) report["ranks"] = ranks;
    out << format_json(report);
    return;
  }
  out << summarise(report) << '\n';
  if (seconds <= 0) return;
  const BoundsPolicy& policy = bounds_policy(*job.problem);
  out << fmt::format(
      "{} took {} on {}{}: {} {}\n", chosen.name, format_duration(seconds),
      ranks > 1 ? fmt::format("{} ranks, the first on ", ranks) : "", hardware_name(job.context.probe(), chosen.where),
      format_prefixed(policy.rated_items(*job.problem) * steps / seconds), policy.rate_unit(job.request.workload()));
}

}  // namespace warpscope::cli
