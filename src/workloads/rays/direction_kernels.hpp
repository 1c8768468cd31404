#pragma once

#include "engine/context.hpp"
#include "workloads/rays/impl/edge.hpp"
#include "workloads/rays/impl/sums.hpp"

// What is left to do for a direction once its rays are traced. All pointers are on the side `where`.
namespace warpscope::rays {

struct EdgeList {
  const Edge* edges;
  int count;
  int pieces;
};

// Adds each piece of edge that the radar sees to `sums`, in units of the wavelength.
void add_edge_term(Where where, const Shot& shot, const EdgeList& list, Sums* sums, const Context& context);

// Turns both sums into amplitudes in metres.
void write_amplitudes(Where where, const Shot& shot, const Sums* surface, const Sums* edges, double* amplitudes,
                      double* counts, const Context& context);

}  // namespace warpscope::rays
