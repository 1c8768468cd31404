#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/files/output_file.hpp"
#include "core/text.hpp"
#include "engine/model/availability.hpp"
#include "engine/race/sweeps.hpp"
#include "engine/report/report_json.hpp"
#include "engine/report/report_text.hpp"

namespace warpscope::cli {
namespace {

void add_sweeps(const Workload& workload, const std::shared_ptr<const Problem>& problem,
                const std::vector<Entrant>& entrants, const RaceRules& rules, Context& context, Report& report) {
  sweep_sizes(workload, *problem, entrants, rules, context, report.size_sweeps.emplace_back());
  for (const Entrant& entrant : entrants) {
    const std::vector<Parameter>& knobs = entrant.implementation->knobs;
    if (knobs.empty()) continue;
    sweep_knobs(workload, problem, entrant, knobs[0], knobs.size() > 1 ? &knobs[1] : nullptr, rules, context,
                report.knob_sweeps.emplace_back());
  }
}

void add_job(const Request& request, const Workload& workload, const Job& job, bool sweeps, Context& context,
             Report& report) {
  const auto problem = workload.prepare(job.values, {});
  if (problem->last_step == problem->first_step) throw BadInput("there is nothing to time in 0 steps; give 1 or more");

  ProgressLine progress;
  RaceRules rules{.report = [&](double share, const std::string& name) { progress.update(share, name); }};
  auto rows = named_implementations(request, workload, *problem, context.probe());
  if (rows.empty()) {
    static_cast<void>(fastest(workload, *problem, context.probe()));  // throws if nothing can run
    for (const Implementation& row : workload.about().implementations) {
      if (row.where == Where::host || context.has_gpu()) rows.push_back(&row);
    }
  } else {
    rules.patience = std::numeric_limits<double>::infinity();  // what was asked for by name is worth any wait
  }
  if (job.name.empty()) announce(*problem);
  const std::vector<Entrant> entrants = with_knobs(request, rows);
  race(workload, problem, entrants, rules, context, report.heats.emplace_back(heat_for(workload, *problem, job.name)));
  if (sweeps) add_sweeps(workload, problem, entrants, rules, context, report);
}

std::string as_text(const Table& table) {
  return fmt::format("\n{}\n{}", one_line(table.title), format_table(table.rows, table.alignment));
}

std::string as_text(const Report& report) {
  std::string text;
  for (const std::string& line : describe(report.machine)) text += line + '\n';
  for (const Heat& heat : report.heats) {
    text += as_text(table_of(heat));
    const auto reported =
        std::ranges::find_if(heat.results, [](const RaceResult& result) { return result.report != nullptr; });
    if (reported != heat.results.end()) text += fmt::format("  {}\n", summarise(*reported->report));
  }
  for (const Table& table : sweep_tables(report)) text += as_text(table);
  return text;
}

bool any_wrong(const Heat& heat) {
  return std::ranges::count(heat.results, RaceResult::Outcome::wrong, &RaceResult::outcome) > 0;
}

bool any_wrong(const Report& report) {
  const auto in_heats = [](const std::vector<Heat>& heats) {
    return std::ranges::any_of(heats, [](const Heat& heat) { return any_wrong(heat); });
  };
  return in_heats(report.heats) || std::ranges::any_of(report.size_sweeps, in_heats, &SizeSweep::heats) ||
         std::ranges::any_of(report.knob_sweeps, [](const KnobSweep& sweep) { return any_wrong(sweep.heat); });
}

}  // namespace

ExitStatus bench_command(const Request& request, std::ostream& out) {
  if (!request.out.empty()) {
    check_report_name(request.out);
    require_writable(request.out);
  }
  Context context(render::probe_for(request.display_path));
  Report report{this_machine(context.probe())};
  for (const Workload* workload : request.selected()) {
    const std::vector<Job> jobs = request.values.entries().empty()
                                      ? workload->bench_jobs(context.has_gpu() ? Where::device : Where::host)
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
