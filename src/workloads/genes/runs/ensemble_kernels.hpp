#pragma once

#include <cstdint>

#include "engine/data/context.hpp"
#include "workloads/genes/model/draws.hpp"
#include "workloads/genes/model/views.hpp"

// Loops round the integration, which every implementation shares. The arrays are on that side.
namespace warpscope::genes {

struct Side {
  Where where;
  Context& context;
};

void draw_weights(Side side, float* weights, const float* edge_weights, int edges, int runs, double spread,
                  Draws draws);
void draw_levels(Side side, float* levels, int genes, int runs, double highest, Draws draws);
void fill_levels(Side side, float* levels, int count, double level);
void fill_clocks(Side side, Clock* clocks, int runs, Clock clock);

// Keeps the stride of each run that accepts it, and moves the clocks. Returns the most time that a run has left.
double end_attempt(Side side, const Stage& stage, float* levels);
void rewind_clocks(Side side, Clock* clocks, int runs);

double largest_level(Side side, const float* levels, int count);
double count_attempts(Side side, const Clock* clocks, int runs);

// Sets moving[run], for the first runs, if a gene's rate is over `slowest` times the larger of its level and `usual`.
// It leaves the others alone.
void mark_moving(Side side, const Model& model, const float* levels, int runs, double slowest, double usual,
                 float* moving);
// Copies the first runs of some genes, a row a gene.
void gather_rows(Side side, const Model& model, const float* levels, const int* genes, int count, int runs,
                 float* rows);

}  // namespace warpscope::genes
