#include "workloads/life/life.hpp"

#include <fmt/format.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "engine/model/open_fields.hpp"
#include "workloads/life/fate.hpp"
#include "workloads/life/impl/implementations.hpp"
#include "workloads/life/jobs.hpp"
#include "workloads/life/model/embedded.hpp"
#include "workloads/life/outputs.hpp"
#include "workloads/life/paint/look.hpp"
#include "workloads/life/paint/paint.hpp"
#include "workloads/life/parameters.hpp"
#include "workloads/life/prepare.hpp"
#include "workloads/life/runs/cells.hpp"
#include "workloads/life/scene_input.hpp"

namespace warpscope::life {
namespace {

Region widen(const Region& region, std::int64_t margin, const Run& run) {
  const Region wide = widened(region, margin, margin);
  return run.unbounded() ? wide : intersect(wide, run.bounds(0));
}

double core_seconds(const Problem& any_problem) {
  const LifeProblem& problem = as_life(any_problem);
  const auto steps = static_cast<double>(problem.last_step.value_or(furthest) - problem.first_step);
  const double range = range_of(problem.rule);
  const double growth = problem.unbounded ? 2 * range * steps : 0;
  const Size size = problem.unbounded ? Size{problem.start.width, problem.start.height} : problem.board.size;
  const double cells = (static_cast<double>(size.width) + growth) * (static_cast<double>(size.height) + growth);
  const bool in_bits = is_of_block(problem.rule) && problem.board.edge != Edge::twisted;
  const double seconds_in_bits = std::holds_alternative<CountRule>(problem.rule) ? 1e-10 : 1e-9;
  const double seconds_a_cell = in_bits ? seconds_in_bits : 1e-9 * (2 * range + 1) * (2 * range + 1);
  return cells * (steps + 1) * seconds_a_cell;
}

}  // namespace

LifeWorkload::LifeWorkload()
    : Workload({.name = "life",
                .title = "Life",
                .summary = "Run the Game of Life, or a rule of its families",
                .step_name = "generation",
                .rate_unit = "cell-updates/s",
                .item_name = "cell",
                .arithmetic = gpu::Arithmetic::logic,
                .stepping = &evolving(),
                .world_is_field = true,
                .readings = {{"population", "cells"}},
                .extensions = {".rle", ".rle.gz", ".cells", ".cells.gz", ".lif", ".lif.gz", ".life", ".life.gz", ".mc",
                               ".mc.gz", ".mcl", ".mcl.gz", ".zip"},
                .parameters = parameters(),
                .look = look_parameters(),
                .implementations = implementations(),
                .jobs = job_lists(),
                .outputs = outputs(*this),
                .scene_input = scene_input(),
                .host_estimate = {core_seconds, 0.5},
                .files = embedded_files()}) {}

std::shared_ptr<const Problem> LifeWorkload::prepare(const Values& values, std::stop_token stop) const {
  return make_problem(values, load_pattern(values, std::move(stop)));
}

std::shared_ptr<const Problem> LifeWorkload::adjust(const Problem& previous, const Values& values) const {
  return adjust_problem(as_life(previous), values);
}

void LifeWorkload::seed(const Problem& problem, Run& run, Context& context) const {
  write_start(as_life(problem), run, context);
}

std::vector<double> LifeWorkload::take_readings(const Run& run, Context& context) const {
  return {static_cast<double>(population(run, context))};
}

void LifeWorkload::paint(const Run& run, const View& view, const Canvas& canvas, Context& context) const {
  paint_board(run, view, canvas, context);
}

Region LifeWorkload::subject(const Problem& problem, const Run& run, Context& context) const {
  if (!as_life(problem).unbounded) return run.bounds(0);
  return widen(live_extent(run, context), 8, run);
}

// The first view is close enough to show single cells, because the whole of a large soup looks like an even haze.
Region LifeWorkload::opening_view(const Problem& problem, const Run& run) const {
  const LifeProblem& life = as_life(problem);
  if (life.pattern && !life.pattern->extent.empty()) {
    const Region extent = life.pattern->extent;
    const std::int64_t margin = std::max<std::int64_t>(48, std::max(extent.width, extent.height) / 32);
    return widen(shifted(extent, life.pattern_origin), margin, run);
  }
  constexpr std::int64_t largest_close_up = 8192;
  const Size size = life.board.size;
  if (std::max(size.width, size.height) > largest_close_up) return {0, 0, size.width, size.height};
  return widen({size.width / 2, size.height / 2, 0, 0}, 40, run);
}

Json LifeWorkload::report(const Problem& problem, const Run& run, Context& context) const {
  const LifeProblem& life = as_life(problem);
  const Region board = life.unbounded ? live_extent(run, context) : run.bounds(0);
  const Population cells = population(run, context);
  // Most readers of JSON would round a larger number.
  const Json count = cells <= std::numeric_limits<std::int64_t>::max() ? Json(static_cast<std::int64_t>(cells))
                                                                       : Json(fmt::format("{}", cells));
  Json report{
      {"generation", run.step()},
      {"population", count},
      {"rule", to_text(life.rule)},
      {"width", board.width},
      {"height", board.height},
      {"edge", life.settings.has("edge") ? life.settings.text("edge") : kind_of(life.tube.value_or(life.board))}};
  const Patience patience = life.settings.has("until") ? Patience::of_search() : Patience::of_command();
  if (const std::optional<Fate> fate = find_fate(*this, life, run, patience, context)) {
    report.update(
        {{"fate", fate->name()}, {"period", fate->period}, {"dx", fate->displacement.x}, {"dy", fate->displacement.y}});
  }
  return report;
}

std::int64_t LifeWorkload::stopping_step(const Problem& problem, Context& context,
                                         const std::function<void(std::int64_t)>& reached) const {
  if (!problem.settings.has("until")) return Workload::stopping_step(problem, context, reached);
  return first_generation_with_fate(*this, as_life(problem), context, reached);
}

}  // namespace warpscope::life
