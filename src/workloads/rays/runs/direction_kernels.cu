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

void add_edge_term(Where where, const Volley& volley, const EdgeList& list, const Context& context) {
  for_each(where, list.pieces, volley.count, context, [=] HOST_DEVICE(std::int64_t piece, std::int64_t direction) {
    const Shot shot = volley.shots[direction];
    const Edge& edge = edge_with(list, int(piece));
    const Launch& launch = shot.launch;
    const Vec3d middle = edge.start + edge.piece * (double(piece - edge.first_piece) + 0.5);
    const Vec3d lifted = middle + edge.outward * (1e-4 * shot.tree.diagonal);
    const Probe to_radar{lifted.as<float>(), launch.to_radar.as<float>(), launch.v.as<float>(), launch.h.as<float>()};
    double strength[channels] = {};
    if (nearest_hit(shot.tree, to_radar).face >= 0 || !add_strength(edge, launch, strength)) return;

    const double length = sqrt(dot(edge.piece, edge.piece));
    for (int wave = 0; wave < shot.wave_count; ++wave) {
      const double per_metre = shot.waves[wave].per_metre;
      const double weight = length * per_metre * sinc(2 * M_PI * per_metre * dot(launch.to_radar, edge.piece));
      const Complex advance = phasor(2 * per_metre * dot(launch.to_radar, middle));
      Returned returned;
      for (int channel = 0; channel < channels; ++channel)
        returned.channel[channel] = advance * float(weight * strength[channel]);
      Sums::of(returned, 0).add_to(volley.edge_sums(direction)[wave]);
    }
  });
}

void write_amplitudes(Where where, const Volley& volley, double* rows, const Context& context) {
  constexpr int parts = Sums::amplitude_parts;
  const int amplitudes = volley.wave_count * parts;
  const int row_length = amplitudes + Sums::size - parts;
  for_each(where, row_length, volley.count, context, [=] HOST_DEVICE(std::int64_t index, std::int64_t direction) {
    const Shot& shot = volley.shots[direction];
    const Sums* const surface = volley.surface_sums(direction);
    double& result = rows[direction * row_length + index];
    if (index >= amplitudes) {
      result = double(surface[0].part[parts + index - amplitudes]);
      return;
    }
    const std::int64_t wave = index / parts;
    const std::int64_t part = index % parts;
    const double per_metre = shot.waves[wave].per_metre;
    result = from_fixed(surface[wave].part[part]) * shot.launch.pitch * shot.launch.pitch * per_metre +
             from_fixed(volley.edge_sums(direction)[wave].part[part]) / per_metre;
  });
}

}  // namespace warpscope::rays
