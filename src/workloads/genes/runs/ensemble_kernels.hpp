#pragma once

#include <cstdint>

#include "engine/data/context.hpp"
#include "workloads/genes/model/draws.hpp"
#include "workloads/genes/model/views.hpp"

// The loops that every implementation shares, apart from the integration itself. Each runs on the host or the device,
// as its Executor says, and its arrays must be there too.
namespace warpscope::genes {

struct Executor {
  Where where;
  Context& context;
};

void draw_weights(Executor executor, float* weights, const float* edge_weights, int edges, int runs, double spread,
                  Draws draws);
void draw_levels(Executor executor, float* levels, int genes, int runs, double highest, Draws draws);
void fill_levels(Executor executor, float* levels, int count, double level);
void fill_controllers(Executor executor, SubstepController* controllers, int runs, SubstepController controller);

// Copies the substep's result into `levels` for each run that accepts it, and updates the controllers. Returns the
// longest time that any run has left in the step.
double end_attempt(Executor executor, const Stage& stage, float* levels);
void rewind_controllers(Executor executor, SubstepController* controllers, int runs);

double largest_level(Executor executor, const float* levels, int count);

// Sets moving[run] to 1, for each of the first `runs` runs in which some gene's rate is at least `slowest` times the
// larger of its level and `usual`. The other entries are not changed.
void mark_moving(Executor executor, const Model& model, const float* levels, int runs, double slowest, double usual,
                 float* moving);
// Copies the levels of `count` chosen genes in the first `runs` runs into `rows`, with a row for each gene.
void gather_rows(Executor executor, const Model& model, const float* levels, const int* genes, int count, int runs,
                 float* rows);

}  // namespace warpscope::genes
