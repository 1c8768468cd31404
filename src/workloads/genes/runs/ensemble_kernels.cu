#include "workloads/genes/runs/ensemble_kernels.hpp"

#include "engine/data/for_each.cuh"

namespace warpscope::genes {

using Index = std::int64_t;

void draw_weights(Side side, float* weights, const float* edge_weights, int edges, int runs, double spread,
                  Draws draws) {
  const float octaves = float(std::log2(spread));
  for_each(side.where, runs, edges, side.context, [=] HOST_DEVICE(Index run, Index edge) {
    const float weight = edge_weights[edge];
    weights[edge * runs + run] = weight >= 0 ? weight : -weight * exp2f(octaves * draws.uniform(run, edge));
  });
}

void draw_levels(Side side, float* levels, int genes, int runs, double highest, Draws draws) {
  const float top = float(highest);
  for_each(side.where, runs, genes, side.context,
           [=] HOST_DEVICE(Index run, Index gene) { levels[gene * runs + run] = top * draws.uniform(run, gene); });
}

void fill_levels(Side side, float* levels, int count, double level) {
  for_each(side.where, count, 1, side.context, [=] HOST_DEVICE(Index i, Index) { levels[i] = float(level); });
}

void fill_clocks(Side side, Clock* clocks, int runs, Clock clock) {
  for_each(side.where, runs, 1, side.context, [=] HOST_DEVICE(Index run, Index) { clocks[run] = clock; });
}

double end_attempt(Side side, const Stage& stage, float* levels) {
  const int runs = stage.model.runs;
  for_each(side.where, runs, stage.model.genes, side.context, [=] HOST_DEVICE(Index run, Index gene) {
    const Index item = gene * runs + run;
    if (!stage.idle(int(run)) && stage.clocks[run].accepts()) levels[item] = larger(0, stage.result[item]);
  });
  const auto tick = [=] HOST_DEVICE(Index run, Index) {
    Clock& clock = stage.clocks[run];
    if (!clock.arrived(stage.pacing)) clock.tick(stage.pacing);
    return Tally{.error = larger(0, stage.pacing.duration - clock.elapsed)};
  };
  return add_up(side.where, runs, 1, side.context, tick).error;
}

void rewind_clocks(Side side, Clock* clocks, int runs) {
  for_each(side.where, runs, 1, side.context, [=] HOST_DEVICE(Index run, Index) { clocks[run].elapsed = 0; });
}

double largest_level(Side side, const float* levels, int count) {
  const auto level = [=] HOST_DEVICE(Index i, Index) { return Tally{.error = larger(0, levels[i])}; };
  return add_up(side.where, count, 1, side.context, level).error;
}

double count_attempts(Side side, const Clock* clocks, int runs) {
  const auto attempts = [=] HOST_DEVICE(Index run, Index) { return Tally{.count = clocks[run].attempts}; };
  return double(add_up(side.where, runs, 1, side.context, attempts).count);
}

void mark_moving(Side side, const Model& model, const float* levels, int runs, double slowest, double usual,
                 float* moving) {
  const float limit = float(slowest);
  const float floor = float(usual);
  for_each(side.where, runs, model.genes, side.context, [=] HOST_DEVICE(Index column, Index row) {
    const int run = int(column);
    const int gene = int(row);
    const float level = levels[model.at(gene, run)];
    const float rate =
        model.kinetics.rate(level, model.sum(gene, run, levels + run, model.runs),
                            model.sum(model.genes + gene, run, levels + run, model.runs), model.basal[gene]);
    if (!(fabsf(rate) < limit * larger(floor, level))) raise_to(moving[run], 1);
  });
}

void gather_rows(Side side, const Model& model, const float* levels, const int* genes, int count, int runs,
                 float* rows) {
  for_each(side.where, runs, count, side.context,
           [=] HOST_DEVICE(Index run, Index row) { rows[row * runs + run] = levels[model.at(genes[row], int(run))]; });
}

}  // namespace warpscope::genes
