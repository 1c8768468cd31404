#pragma once

#include "engine/data/context.hpp"
#include "workloads/rays/model/edge.hpp"
#include "workloads/rays/model/sums.hpp"

// The work that remains for a direction once its rays are traced. All pointers are into the memory of the host or the
// device, as `where` says.
namespace warpscope::rays {

struct EdgeList {
  const Edge* edges;
  int count;
  int pieces;
};

// Consecutive directions of the sweep that are worked on together. Each has a TraceSetup, and two Sums for every
// frequency: first all those of the surface, and then all those of the edges.
struct DirectionGroup {
  const TraceSetup* setups;
  Sums* sums;
  int count;
  int wave_count;

  [[nodiscard]] HOST_DEVICE Sums* surface_sums(std::int64_t direction) const {
    return sums + 2 * direction * wave_count;
  }
  [[nodiscard]] HOST_DEVICE Sums* edge_sums(std::int64_t direction) const {
    return surface_sums(direction) + wave_count;
  }
};

// Adds the diffraction of each piece of edge that the radar sees to the edge sums, in units of the wavelength.
void add_edge_term(Where where, const DirectionGroup& group, const EdgeList& list, const Context& context);

// Combines the surface and edge sums into a row of results for each direction: the amplitudes in metres, then the
// number of rays that hit, and the number of their hits.
void write_amplitudes(Where where, const DirectionGroup& group, double* rows, const Context& context);

}  // namespace warpscope::rays
