#pragma once

#include "engine/data/context.hpp"
#include "workloads/rays/model/edge.hpp"
#include "workloads/rays/model/oriented_tree.hpp"
#include "workloads/rays/model/sums.hpp"

// The work that remains for a direction once its rays are traced. All pointers are into the memory of the host or the
// device, as `where` says.
namespace warpscope::rays {

struct EdgeList {
  const Edge* edges;
  int count;
  int pieces;
  const OrientedNode* nodes;  // the tree in which it is found whether the sender sees a piece
};

// Consecutive directions of the sweep that are worked on together. Each has a TraceSetup, and two Sums for every
// wave: first all those of the surface, and then all those of the edges.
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
  // The real or imaginary part of a channel's amplitude, in metres.
  [[nodiscard]] HOST_DEVICE double amplitude_part(std::int64_t direction, std::int64_t wave, std::int64_t part) const {
    const TraceSetup& setup = setups[direction];
    const double per_metre = setup.waves[wave].per_metre;
    return from_fixed(surface_sums(direction)[wave].part[part]) * setup.ray_grid.pitch * setup.ray_grid.pitch *
               per_metre +
           from_fixed(edge_sums(direction)[wave].part[part]) / per_metre;
  }
};

// A second stream. On a GPU the edge term is a few long threads, which then run beside the rays and not after them.
struct SideStream {
  gpu::Stream stream;
  gpu::Event sums_cleared;  // in the context's stream
  gpu::Event done;
};

// Adds the diffraction of each piece of edge that the radar sees to the edge sums, in units of the wavelength. With no
// `side`, the host does it.
void add_edge_term(const DirectionGroup& group, const EdgeList& list, const Context& context, const SideStream* side);

// Combines the surface and edge sums into a row of results for each direction: the amplitudes in metres, then the
// three counts of Sums.
void write_amplitudes(Where where, const DirectionGroup& group, double* rows, const Context& context);

}  // namespace warpscope::rays
