#include "workloads/genes/runs/ensemble_kernels.hpp"

#include "engine/data/for_each.cuh"

namespace warpscope::genes {

using Index = std::int64_t;

void draw_weights(Executor executor, float* weights, const float* edge_weights, int edges, int runs, double spread,
                  Draws draws) {
  const float octaves = float(std::log2(spread));
  for_each(executor.where, runs, edges, executor.context, [=] HOST_DEVICE(Index run, Index edge) {
    weights[edge * runs + run] = drawn_weight(edge_weights[edge], octaves, draws.uniform(run, edge));
  });
}

void draw_levels(Executor executor, float* levels, int genes, int runs, double highest, Draws draws) {
  const float top = float(highest);
  for_each(executor.where, runs, genes, executor.context,
           [=] HOST_DEVICE(Index run, Index gene) { levels[gene * runs + run] = top * draws.uniform(run, gene); });
}

void fill_levels(Executor executor, float* levels, int count, double level) {
  for_each(executor.where, count, 1, executor.context, [=] HOST_DEVICE(Index i, Index) { levels[i] = float(level); });
}

void fill_controllers(Executor executor, SubstepController* controllers, int runs, SubstepController controller) {
  for_each(executor.where, runs, 1, executor.context,
           [=] HOST_DEVICE(Index run, Index) { controllers[run] = controller; });
}

double end_attempt(Executor executor, const Stage& stage, float* levels) {
  const int runs = stage.model.runs;
  for_each(executor.where, runs, stage.model.genes, executor.context, [=] HOST_DEVICE(Index run, Index gene) {
    const Index item = gene * runs + run;
    if (!stage.idle(int(run)) && stage.controllers[run].accepts()) levels[item] = larger(0, stage.result[item]);
  });
  const auto update = [=] HOST_DEVICE(Index run, Index) {
    SubstepController& controller = stage.controllers[run];
    if (!controller.at_step_end(stage.limits)) controller.finish_attempt(stage.limits);
    return Tally{.error = larger(0, stage.limits.duration - controller.elapsed)};
  };
  return add_up(executor.where, runs, 1, executor.context, update).error;
}

void rewind_controllers(Executor executor, SubstepController* controllers, int runs) {
  for_each(executor.where, runs, 1, executor.context,
           [=] HOST_DEVICE(Index run, Index) { controllers[run].elapsed = 0; });
}

double largest_level(Executor executor, const float* levels, int count) {
  const auto level = [=] HOST_DEVICE(Index i, Index) { return Tally{.error = larger(0, levels[i])}; };
  return add_up(executor.where, count, 1, executor.context, level).error;
}

void mark_moving(Executor executor, const Model& model, const float* levels, int runs, double slowest, double usual,
                 float* moving) {
  const float limit = float(slowest);
  const float floor = float(usual);
  for_each(executor.where, runs, model.genes, executor.context, [=] HOST_DEVICE(Index column, Index row) {
    const int run = int(column);
    const int gene = int(row);
    const float level = levels[model.at(gene, run)];
    const float rate =
        model.kinetics.rate(level, model.sum(gene, run, levels + run, model.runs),
                            model.sum(model.genes + gene, run, levels + run, model.runs), model.basal[gene]);
    if (!(fabsf(rate) < limit * larger(floor, level))) atomic_max(moving[run], 1);
  });
}

void gather_rows(Executor executor, const Model& model, const float* levels, const int* genes, int count, int runs,
                 float* rows) {
  for_each(executor.where, runs, count, executor.context,
           [=] HOST_DEVICE(Index run, Index row) { rows[row * runs + run] = levels[model.at(genes[row], int(run))]; });
}

}  // namespace warpscope::genes
