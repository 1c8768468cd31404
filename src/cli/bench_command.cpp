#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/output_checks.hpp"
#include "cli/terminal.hpp"
#include "core/text.hpp"
#include "engine/model/availability.hpp"
#include "engine/race/sweeps.hpp"
#include "engine/report/diagnosis.hpp"
#include "engine/report/report_json.hpp"
#include "engine/report/report_text.hpp"

namespace warpscope::cli {
namespace {

void add_sweeps(const Workload& workload, const std::shared_ptr<const Problem>& problem,
                const std::vector<Candidate>& candidates, const RaceRules& rules, Context& context, Report& report) {
  sweep_sizes(workload, *problem, candidates, rules, context, report.size_sweeps.emplace_back());
  for (const Candidate& candidate : candidates) {
    const std::vector<Parameter>& knobs = candidate.implementation->knobs;
    if (knobs.empty()) continue;
    sweep_knobs(workload, problem, candidate, knobs[0], knobs.size() > 1 ? &knobs[1] : nullptr, rules, context,
                report.knob_sweeps.emplace_back());
  }
}

// Comes before the usual refusal, which advises --on simulator. `bench` has no such flag, as the simulator gives no
// times.
void require_gpu_for_named(const Request& request, const Workload& workload, const Context& context) {
  for (const std::string& name : request.implementations) {
    if (name != "auto" && workload.implementation(name).where == Where::device && !context.has_gpu())
      throw MachineError(fmt::format("`{}` needs a GPU to be timed, and {}", name, context.probe().problem));
  }
}

void add_job(const Request& request, const Workload& workload, const Job& job, bool sweeps, Context& context,
             Report& report) {
  const auto problem = workload.prepare(job.values, {});
  require_safe_outputs(request, problem->input_files);
  if (problem->last_step == problem->first_step) throw BadInput("there is nothing to time in 0 steps; give 1 or more");

  require_gpu_for_named(request, workload, context);

  ProgressLine progress;
  RaceRules rules{.report = [&](double share, const std::string& name) { progress.update(share, name); }};
  auto implementations = named_implementations(request, workload, *problem, context.probe());
  if (implementations.empty()) {
    static_cast<void>(fastest(workload, *problem, context.probe()));  // throws if nothing can run
    for (const Implementation& implementation : workload.about().implementations) {
      if (implementation.leaps && !problem->unbounded) continue;
      if (implementation.where == Where::host || context.has_gpu()) implementations.push_back(&implementation);
    }
  } else {
    rules.longest_sample_seconds =
        std::numeric_limits<double>::infinity();  // what was asked for by name is worth any wait
  }
  if (job.name.empty()) announce(*problem);
  const std::vector<Candidate> candidates = with_knobs(request, implementations);
  race(workload, problem, candidates, rules, context,
       report.measurements.emplace_back(measurement_for(workload, *problem, job.name)));
  if (sweeps) add_sweeps(workload, problem, candidates, rules, context, report);
}

std::string as_text(const Table& table) {
  return fmt::format("\n{}\n{}", one_line(table.title), format_table(table.rows, table.alignment));
}

std::string as_text(const Report& report) {
  std::string text;
  for (const std::string& line : describe(report.machine)) text += line + '\n';
  for (const Measurement& measurement : report.measurements) {
    text += as_text(table_of(measurement));
    for (const RaceResult& result : measurement.results) {
      if (result.timed() && !result.builds_on.empty())
        text += fmt::format("  {}: {}\n", result.implementation, worth_of_idea(result, measurement));
    }
    const auto reported =
        std::ranges::find_if(measurement.results, [](const RaceResult& result) { return result.report != nullptr; });
    if (reported != measurement.results.end()) text += fmt::format("  {}\n", summarise(*reported->report));
  }
  for (const Table& table : sweep_tables(report)) text += as_text(table);
  return text;
}

bool any_wrong(const Measurement& measurement) {
  return std::ranges::count(measurement.results, RaceResult::Outcome::wrong, &RaceResult::outcome) > 0;
}

bool any_wrong(const Report& report) {
  const auto in_measurements = [](const std::vector<Measurement>& measurements) {
    return std::ranges::any_of(measurements, [](const Measurement& measurement) { return any_wrong(measurement); });
  };
  return in_measurements(report.measurements) ||
         std::ranges::any_of(report.size_sweeps, in_measurements, &SizeSweep::measurements) ||
         std::ranges::any_of(report.knob_sweeps, [](const KnobSweep& sweep) { return any_wrong(sweep.measurement); });
}

}  // namespace

ExitStatus bench_command(const Request& request, std::ostream& out) {
  if (!request.out.empty()) check_report_name(request.out);
  require_safe_outputs(request, {});
  Context context(render::probe_for(request.display_path));
  Report report{this_machine(context.probe())};
  for (const Workload* workload : request.selected()) {
    const std::vector<Job> jobs = request.values.entries().empty()
                                      ? workload->jobs().bench(context.has_gpu() ? Where::device : Where::host)
                                      : std::vector<Job>{{"", request.values}};
    for (const Job& job : jobs)
      add_job(request, *workload, job, request.sweep && &job == &jobs.front(), context, report);
  }
  if (context.has_gpu()) report.machine.ceilings = gpu::measure_ceilings(context.device(), context.stream());
  warn_of_unusable_gpu(context.probe());

  out << (request.json ? as_json(report) : as_text(report));
  if (!request.out.empty()) save_report(report, request.out);
  return any_wrong(report) ? ExitStatus::difference : ExitStatus::done;
}

}  // namespace warpscope::cli
