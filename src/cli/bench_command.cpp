#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <ostream>

#include "cli/bench_report.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/output_file.hpp"
#include "core/text.hpp"
#include "engine/availability.hpp"

namespace warpscope::cli {
namespace {

Heat run_heat(const Request& request, const Workload& workload, const Job& job, Context& context) {
  const auto problem = workload.prepare(job.values, {});
  if (problem->last_step == problem->first_step) throw BadInput("there is nothing to time in 0 steps; give 1 or more");

  // An implementation that was asked for by name is worth any wait.
  constexpr double usual_patience = 1;
  auto rows = named_implementations(request, workload, *problem, context.probe());
  const double patience = rows.empty() ? usual_patience : std::numeric_limits<double>::infinity();
  if (rows.empty()) {
    static_cast<void>(fastest(workload, *problem, context.probe()));  // throws if nothing can run
    for (const Implementation& row : workload.about().implementations) {
      if (row.where == Where::host || context.has_gpu()) rows.push_back(&row);
    }
  }
  if (job.name.empty()) announce(*problem);
  ProgressLine progress;
  const auto report = [&](double share, const std::string& name) { progress.update(share, name); };
  return {&workload, job.name.empty() ? to_text(problem->settings) : job.name, problem->settings,
          race(workload, problem, with_knobs(request, rows), patience, context, report)};
}

}  // namespace

ExitStatus bench_command(const Request& request, std::ostream& out) {
  if (!request.out.empty()) {
    if (!lower_case(request.out).ends_with(".json"))
      throw BadInput(request.out + ": the results are JSON; end the name in .json");
    require_writable(request.out);
  }
  Context context(render::probe_for(request.display_path));
  BenchReport report{context.probe()};
  for (const Workload* workload : request.selected()) {
    const std::vector<Job> jobs = request.values.entries().empty()
                                      ? workload->bench_jobs(context.has_gpu() ? Where::device : Where::host)
                                      : std::vector<Job>{{"", request.values}};
    for (const Job& job : jobs) report.heats.push_back(run_heat(request, *workload, job, context));
  }
  if (context.has_gpu()) report.ceilings = gpu::measure_ceilings(context.device(), context.stream());
  warn_of_unusable_gpu(context.probe());

  out << (request.json ? as_json(report) : as_table(report));
  if (!request.out.empty()) {
    OutputFile file(request.out);
    file.write(as_json(report));
    file.commit();
  }
  const bool any_wrong = std::ranges::any_of(report.heats, [](const Heat& heat) {
    return std::ranges::count(heat.results, RaceResult::Outcome::wrong, &RaceResult::outcome) > 0;
  });
  return any_wrong ? ExitStatus::difference : ExitStatus::done;
}

}  // namespace warpscope::cli
