#include "workloads/rays/runs/direction_kernels.hpp"

#include "engine/data/for_each.cuh"

namespace warpscope::rays {
namespace {

HOST_DEVICE const Edge& edge_with(const EdgeList& list, int piece) {
  int low = 0;
  for (int high = list.count; high - low > 1;) {
    const int middle = (low + high) / 2;
    (list.edges[middle].first_piece <= piece ? low : high) = middle;
  }
  return list.edges[low];
}

}  // namespace

void add_edge_term(Where where, const DirectionGroup& group, const EdgeList& list, const Context& context) {
  for_each(where, list.pieces, group.count, context, [=] HOST_DEVICE(std::int64_t piece, std::int64_t direction) {
    const TraceSetup setup = group.setups[direction];
    const Edge& edge = edge_with(list, int(piece));
    const RayGrid& ray_grid = setup.ray_grid;
    const Vec3d middle = edge.start + edge.piece * (double(piece - edge.first_piece) + 0.5);
    const Vec3d lifted = middle + edge.outward * (1e-4 * setup.tree.diagonal);
    const RayQuery to_radar{lifted.as<float>(), ray_grid.to_radar.as<float>(), ray_grid.v.as<float>(),
                            ray_grid.h.as<float>()};
    double strength[channels] = {};
    if (nearest_hit(setup.tree, to_radar).face >= 0 || !add_strength(edge, ray_grid, strength)) return;

    const double length = sqrt(dot(edge.piece, edge.piece));
    for (int wave = 0; wave < setup.wave_count; ++wave) {
      const double per_metre = setup.waves[wave].per_metre;
      const double weight = length * per_metre * sinc(2 * M_PI * per_metre * dot(ray_grid.to_radar, edge.piece));
      const Complex advance = phasor(2 * per_metre * dot(ray_grid.to_radar, middle));
      Returned returned;
      for (int channel = 0; channel < channels; ++channel)
        returned.channel[channel] = advance * float(weight * strength[channel]);
      Sums::of(returned, 0).add_to(group.edge_sums(direction)[wave]);
    }
  });
}

void write_amplitudes(Where where, const DirectionGroup& group, double* rows, const Context& context) {
  constexpr int parts = Sums::amplitude_parts;
  const int amplitudes = group.wave_count * parts;
  const int row_length = amplitudes + Sums::size - parts;
  for_each(where, row_length, group.count, context, [=] HOST_DEVICE(std::int64_t index, std::int64_t direction) {
    const TraceSetup& setup = group.setups[direction];
    const Sums* const surface = group.surface_sums(direction);
    double& result = rows[direction * row_length + index];
    if (index >= amplitudes) {
      result = double(surface[0].part[parts + index - amplitudes]);
      return;
    }
    const std::int64_t wave = index / parts;
    const std::int64_t part = index % parts;
    const double per_metre = setup.waves[wave].per_metre;
    result = from_fixed(surface[wave].part[part]) * setup.ray_grid.pitch * setup.ray_grid.pitch * per_metre +
             from_fixed(group.edge_sums(direction)[wave].part[part]) / per_metre;
  });
}

}  // namespace warpscope::rays
