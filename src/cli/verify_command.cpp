#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "engine/run/verify.hpp"

namespace warpscope::cli {
namespace {

std::vector<Verdict> check(const Request& request, const Workload& workload, Context& context) {
  const auto small_problem = workload.prepare(workload.jobs().verify().front().values, {});
  auto implementations = named_implementations(request, workload, *small_problem, context.probe());
  if (implementations.empty()) {
    for (const Implementation& implementation : workload.about().implementations) {
      if (implementation.where == Where::device || !context.simulates()) implementations.push_back(&implementation);
    }
  }
  ProgressLine progress;
  return verify(workload, implementations, context,
                [&](double share, const std::string& job) { progress.update(share, job); });
}

std::string outcome_of(const Verdict& verdict) {
  if (!verdict.failures.empty()) return "failed";
  return verdict.checks > 0 ? "passed" : "skipped";
}

std::string format_verdicts(const std::vector<Verdict>& verdicts) {
  constexpr std::size_t failures_shown = 5;
  std::vector<std::vector<std::string>> rows;
  for (const Verdict& verdict : verdicts) {
    const std::size_t failed = verdict.failures.size();
    std::string detail = fmt::format("{} checks", verdict.checks);
    if (failed > 0) detail = fmt::format("{} of {}", failed, detail);
    rows.push_back({verdict.implementation->name, outcome_of(verdict), verdict.checks > 0 ? detail : verdict.skipped});
    for (std::size_t i = 0; i < std::min(failed, failures_shown); ++i) rows.push_back({"", "", verdict.failures[i]});
  }
  return format_table(rows, "<<<");
}

}  // namespace

ExitStatus verify_command(const Request& request, std::ostream& out) {
  Context context(requested_gpu(request, gpu::Simulation::Checks::all));
  const std::string device =
      context.simulates() ? context.device().name : hardware_name(context.probe(), Where::device);
  Json results = Json::array();
  bool passed = true;
  for (const Workload* workload : request.selected()) {
    const std::vector<Verdict> verdicts = check(request, *workload, context);
    if (!request.json)
      out << fmt::format("{} against reference, on {}\n", workload->about().name, device) << format_verdicts(verdicts);
    for (const Verdict& verdict : verdicts) {
      passed = passed && verdict.failures.empty();
      results.push_back({{"workload", workload->about().name},
                         {"impl", verdict.implementation->name},
                         {"outcome", outcome_of(verdict)},
                         {"checks", verdict.checks},
                         {"failures", verdict.failures},
                         {"note", verdict.skipped}});
    }
  }
  if (request.json) out << format_json({{"device", device}, {"passed", passed}, {"results", results}});
  return passed ? ExitStatus::done : ExitStatus::difference;
}

}  // namespace warpscope::cli
