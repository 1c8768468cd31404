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

// The sheets between a point and the sender.
struct SheetsInTheWay {
  static constexpr int most = 6;

  int groups[most];
  float cosines[most];
  int count = 0;

  // Returns false if anything else is in the way, or too many.
  HOST_DEVICE bool find(const TraceSetup& setup, const OrientedNode* nodes, Vec3d point) {
    const RayGrid& grid = setup.ray_grid;
    RayQuery query{point.as<float>(), grid.to_radar.as<float>(), grid.v.as<float>(), grid.h.as<float>()};
    for (int inside = -1, hits = 0; hits <= 2 * most; ++hits) {
      const Hit hit = nearest_hit(nodes, setup.tree.faces, query);
      if (hit.face < 0) return true;
      if (!setup.is_sheet(hit.face)) return false;
      const int group = setup.group_of(hit.face);
      const auto cosine = float(fabs(dot(setup.tree.planes[hit.face].normal, grid.to_radar)));
      query.origin =
          query.origin + query.direction * (hit.distance + lift * setup.tree.diagonal / greater(cosine, 0.01F));
      const bool is_far_wall = inside == group && hit.distance * cosine <= 2 * setup.materials[group].thickness;
      inside = is_far_wall ? -1 : group;
      if (is_far_wall) continue;
      if (count == most) return false;
      groups[count] = group;
      cosines[count++] = cosine;
    }
    return false;
  }

  // For the way in and the way out, as the mean of the two polarisations.
  HOST_DEVICE Complex factor(const TraceSetup& setup, const Wave& wave) const {
    Complex product = 1;
    for (int i = 0; i < count; ++i) {
      const Coefficients passed = response_of(setup.materials[groups[i]], wave.per_metre, cosines[i]).passed;
      product = product * (passed.across * passed.across + passed.within * passed.within) * 0.5F;
    }
    return product;
  }
};

// One piece of an edge that the sender sees.
class EdgePiece {
 public:
  HOST_DEVICE EdgePiece(const Edge& edge, Vec3d middle) : edge_(edge), middle_(middle) {}

  HOST_DEVICE Returned returned(const TraceSetup& setup, const Wave& wave, Complex factor) {
    const RayGrid& grid = setup.ray_grid;
    const Sight sent({grid.to_radar, grid.v, grid.h}, setup, wave, setup.has_ground && middle_.z < 0);
    Returned sum{};
    int side = 0;
    for_each_sight(setup, wave, middle_.z, [&](const Sight& sight) {
      const EdgeStrength& strength = strength_for(side++, grid, sight.antenna);
      const Vec3d both_ways = grid.to_radar + sight.antenna.towards;
      const double size = sqrt(dot(edge_.piece, edge_.piece)) * wave.per_metre *
                          sinc(M_PI * wave.per_metre * dot(both_ways, edge_.piece));
      const Complex advance = phasor(wave.per_metre * dot(both_ways, middle_)) * factor;
      const Complex factors[channels] = {sight.v * sent.v, sight.h * sent.h, sight.v * sent.h, sight.h * sent.v};
      for (int each = 0; each < channels; ++each)
        sum.channel[each] = sum.channel[each] + advance * factors[each] * float(size * strength.channel[each]);
    });
    return sum;
  }

 private:
  // The strength does not depend on the frequency, so it is kept while the receiver stays the same.
  HOST_DEVICE const EdgeStrength& strength_for(int side, const RayGrid& grid, const Antenna& receiver) {
    const auto differ = [](Vec3d a, Vec3d b) { return a.x != b.x || a.y != b.y || a.z != b.z; };
    if (differ(receiver.v, known_for_[side].v) || differ(receiver.h, known_for_[side].h))
      strengths_[side] = strength_of(edge_, grid, receiver);
    known_for_[side] = receiver;
    return strengths_[side];
  }

  const Edge& edge_;
  Vec3d middle_;
  EdgeStrength strengths_[2] = {};
  Antenna known_for_[2] = {};
};

}  // namespace

void add_edge_term(const DirectionGroup& group, const EdgeList& list, const Context& context, const SideStream* side) {
  // If the pieces are too few to fill a GPU, several threads share each one's waves.
  const std::int64_t room = (1 << 18) / (std::int64_t{list.pieces} * group.count + 1);
  const int shares = std::max<std::int64_t>(std::min<std::int64_t>(room, group.wave_count / 32), 1);
  const int waves_a_share = divide_up(group.wave_count, shares);
  const auto add_piece = [=] HOST_DEVICE(std::int64_t number, std::int64_t y) {
    const int direction = int(y) / shares;
    const TraceSetup& setup = group.setups[direction];
    const Edge& edge = edge_with(list, int(number));
    const Vec3d middle = edge.start + edge.piece * (double(number - edge.first_piece) + 0.5);
    SheetsInTheWay sheets;
    if (!sheets.find(setup, list.nodes, middle + edge.outward * (1e-4 * setup.tree.diagonal))) return;

    EdgePiece piece(edge, middle);
    const int first = int(y) % shares * waves_a_share;
    for (int index = first; index < std::min(first + waves_a_share, group.wave_count); ++index) {
      const Wave& wave = setup.waves[index];
      if (!wave.counts(edge.group)) continue;
      Sums::of(piece.returned(setup, wave, sheets.factor(setup, wave))).add_to(group.edge_sums(direction)[index]);
    }
  };
  if (side == nullptr || list.pieces == 0) {
    for_each(Where::host, list.pieces, group.count * shares, context, add_piece);
    return;
  }
  constexpr int threads = 64;
  const unsigned count = list.pieces * group.count * shares;
  side->stream.wait(side->sums_cleared);
  loops::visit<<<divide_up(count, threads), threads, 0, side->stream.get()>>>(list.pieces, count, add_piece);
  gpu::check_launch("launching the edge term");
  side->done.record(side->stream);
  context.stream().wait(side->done);
}

void write_amplitudes(Where where, const DirectionGroup& group, double* rows, const Context& context) {
  constexpr int parts = Sums::amplitude_parts;
  const int amplitudes = group.wave_count * parts;
  const int row_length = amplitudes + Sums::size - parts;
  for_each(where, row_length, group.count, context, [=] HOST_DEVICE(std::int64_t index, std::int64_t direction) {
    double& result = rows[direction * row_length + index];
    if (index < amplitudes) {
      result = group.amplitude_part(direction, index / parts, index % parts);
      return;
    }
    const std::int64_t part = parts + index - amplitudes;
    const Fixed count = group.surface_sums(direction)->part[part];
    result = part == Sums::cut_off ? fmax(from_fixed(count), 0.0) : double(count);
  });
}

}  // namespace warpscope::rays
