#pragma once

#include "engine/data/context.hpp"
#include "workloads/rays/model/edge.hpp"
#include "workloads/rays/model/sums.hpp"

// What is left to do for directions once their rays are traced. All pointers are on the side `where`.
namespace warpscope::rays {

struct EdgeList {
  const Edge* edges;
  int count;
  int pieces;
};

// Directions that follow each other. Each has two sums for every frequency: the surface's, and then the edges'.
struct Volley {
  const Shot* shots;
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

// Adds each piece of edge that the radar sees, in units of the wavelength.
void add_edge_term(Where where, const Volley& volley, const EdgeList& list, const Context& context);

// Turns both sums into a row for each direction: the amplitudes in metres, and then the two counts.
void write_amplitudes(Where where, const Volley& volley, double* rows, const Context& context);

}  // namespace warpscope::rays
