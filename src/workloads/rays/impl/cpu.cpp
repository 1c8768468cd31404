// Packets of neighbouring rays walk the tree together, one to a vector lane, on every thread.
//
// Highway compiles this file once for each instruction set, and chooses among them at run time.

#include <vector>

#include "core/host.hpp"
#include "workloads/rays/impl/implementations.hpp"
#include "workloads/rays/runs/summing_run.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/rays/impl/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpscope::rays::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Floats = hn::Vec<Tag>;
constexpr int lanes = hn::MaxLanes(Tag());

struct Vectors {
  Floats x;
  Floats y;
  Floats z;
};

template <class Get>
HWY_INLINE Vectors gather(const RayQuery* queries, Get get) {
  alignas(64) float parts[3][lanes];
  for (int lane = 0; lane < lanes; ++lane) {
    const Vec3f vector = get(queries[lane]);
    parts[0][lane] = vector.x;
    parts[1][lane] = vector.y;
    parts[2][lane] = vector.z;
  }
  return {hn::Load(Tag(), parts[0]), hn::Load(Tag(), parts[1]), hn::Load(Tag(), parts[2])};
}

HWY_INLINE Floats all(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Floats dot(const Vectors& a, Vec3f b) { return dot(a, {all(b.x), all(b.y), all(b.z)}); }

// The box and face tests of Walker in model/tree.hpp, for one ray in each vector lane.
struct Packet {
  Vectors direction;
  Vectors u1;
  Vectors u2;
  Vectors origin;
  Vectors inverse;
  Vectors projected_origin;
  Floats distance;
  Floats face;  // the bits of an int

  // The least distance at which any ray enters the box; infinite if none does.
  [[nodiscard]] HWY_INLINE float entry(const Box& box) const {
    const Vectors a{(all(box.low.x) - origin.x) * inverse.x, (all(box.low.y) - origin.y) * inverse.y,
                    (all(box.low.z) - origin.z) * inverse.z};
    const Vectors b{(all(box.high.x) - origin.x) * inverse.x, (all(box.high.y) - origin.y) * inverse.y,
                    (all(box.high.z) - origin.z) * inverse.z};
    const Floats in = hn::Max(hn::Max(hn::Min(a.x, b.x), hn::Min(a.y, b.y)), hn::Max(hn::Min(a.z, b.z), all(0)));
    const Floats out = hn::Min(hn::Min(hn::Max(a.x, b.x), hn::Max(a.y, b.y)), hn::Min(hn::Max(a.z, b.z), distance));
    const auto enters = in <= out;
    return hn::AllFalse(Tag(), enters) ? INFINITY : hn::ReduceMin(Tag(), hn::IfThenElse(enters, in, all(INFINITY)));
  }

  HWY_INLINE void test(const Face& triangle, int index) {
    const auto& [a, b, c] = triangle.corners;
    const Vectors x{dot(u1, a) - projected_origin.x, dot(u1, b) - projected_origin.x, dot(u1, c) - projected_origin.x};
    const Vectors y{dot(u2, a) - projected_origin.y, dot(u2, b) - projected_origin.y, dot(u2, c) - projected_origin.y};
    const Vectors weights{x.y * y.z - x.z * y.y, x.z * y.x - x.x * y.z, x.x * y.y - x.y * y.x};
    const auto inside = hn::Or(hn::Min(hn::Min(weights.x, weights.y), weights.z) >= all(0),
                               hn::Max(hn::Max(weights.x, weights.y), weights.z) <= all(0));
    if (hn::AllFalse(Tag(), inside)) return;
    const Vectors z{dot(direction, a) - projected_origin.z, dot(direction, b) - projected_origin.z,
                    dot(direction, c) - projected_origin.z};
    const Floats found = dot(weights, z) / (weights.x + weights.y + weights.z);
    const auto nearer = hn::And(inside, hn::And(found > all(0), found < distance));
    distance = hn::IfThenElse(nearer, found, distance);
    face = hn::IfThenElse(nearer, all(hwy::BitCastScalar<float>(index)), face);
  }
};

// Finds each lane's nearest face, or -1 for a miss. `reach` is how far each ray looks; a negative reach makes its lane
// idle.
HWY_INLINE void walk(const TreeView& tree, const RayQuery* queries, const float* reach, int* faces) {
  Packet packet{gather(queries, [](const RayQuery& p) { return p.direction; }),
                gather(queries, [](const RayQuery& p) { return p.u1; }),
                gather(queries, [](const RayQuery& p) { return p.u2; }),
                gather(queries, [](const RayQuery& p) { return p.origin; }), gather(queries, [](const RayQuery& p) {
                  return Vec3f{safe_inverse(p.direction.x), safe_inverse(p.direction.y), safe_inverse(p.direction.z)};
                })};
  packet.projected_origin = {dot(packet.origin, packet.u1), dot(packet.origin, packet.u2),
                             dot(packet.origin, packet.direction)};
  packet.distance = hn::LoadU(Tag(), reach);
  packet.face = all(hwy::BitCastScalar<float>(-1));

  Link stack[deepest_tree + 2] = {0};
  for (int top = 0; top >= 0;) {
    const Link link = stack[top--];
    if (link < 0) {
      for (int index = first_face(link); index <= last_face(link); ++index) packet.test(tree.faces[index], index);
      continue;
    }
    const Node& node = tree.nodes[link];
    const float entries[] = {packet.entry(node.boxes[0]), packet.entry(node.boxes[1])};
    const int nearer = entries[1] < entries[0] ? 1 : 0;
    if (entries[1 - nearer] < INFINITY) stack[++top] = node.children[1 - nearer];
    if (entries[nearer] < INFINITY) stack[++top] = node.children[nearer];
  }
  const hn::RebindToSigned<Tag> integers;
  hn::StoreU(hn::BitCast(integers, packet.face), integers, faces);
}

// Traces one packet: `lanes` neighbouring rays of a row, starting at `first_column`.
template <class Scalar>
HWY_FLATTEN void trace_packet(const TraceSetup& setup, int first_column, int row, Sums* sums) {
  Ray<Scalar> rays[lanes];
  RayQuery queries[lanes];
  float reach[lanes];
  int paths[lanes][most_bounces];
  for (int lane = 0; lane < lanes; ++lane) {
    rays[lane] = launch_ray<Scalar>(setup, first_column + lane, row);
    queries[lane] = rays[lane].query();
    reach[lane] = first_column + lane < setup.ray_grid.columns ? INFINITY : -1;
  }

  bool any_left = true;
  for (int bounces_done = 0; bounces_done < setup.bounce_limit && any_left; ++bounces_done) {
    int faces[lanes];
    walk(setup.tree, queries, reach, faces);
    any_left = false;
    for (int lane = 0; lane < lanes; ++lane) {
      if (faces[lane] < 0 || !bounce(rays[lane], faces[lane], setup, setup.waves[0])) {
        reach[lane] = -1;
        continue;
      }
      paths[lane][bounces_done] = faces[lane];
      queries[lane] = rays[lane].query();
      any_left = true;
    }
  }

  for (int lane = 0; lane < lanes; ++lane) {
    const int bounces = rays[lane].bounces;
    if (bounces == 0) continue;
    sums[0] = sums[0] + Sums::of(rays[lane].returned, bounces);
    for (int wave = 1; wave < setup.wave_count; ++wave) {
      sums[wave] =
          sums[wave] + Sums::of(replay<Scalar>(setup, wave, first_column + lane, row, paths[lane], bounces), 0);
    }
  }
}

void trace_row(const TraceSetup& setup, int row, Sums* sums) {
  const auto trace = setup.coating.present ? trace_packet<Complex> : trace_packet<float>;
  for (int column = 0; column < setup.ray_grid.columns; column += lanes) trace(setup, column, row, sums);
}

}  // namespace
}  // namespace warpscope::rays::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpscope::rays {
namespace {

HWY_EXPORT(trace_row);

class CpuRun final : public SummingRun {
 public:
  CpuRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : SummingRun(std::move(problem), knobs, context, Where::host) {}

 private:
  [[nodiscard]] Decomposition decompose(Size grid) const override {
    Decomposition result = in_tasks(grid, 1);
    result.block_name = "row";
    result.summary = "rows, which TBB hands out several at a time; a packet takes neighbours in a row";
    return result;
  }

  void trace(const Tile& tile) override {
    constexpr std::int64_t rays_worth_a_task = 1024;
    const std::int64_t grain = divide_up(rays_worth_a_task, tile.setup.ray_grid.columns);
    parallel_ranges(tile.end_row - tile.first_row, grain, [&](std::int64_t begin, std::int64_t end) {
      std::vector<Sums> sums(tile.setup.wave_count);
      for (std::int64_t row = tile.first_row + begin; row < tile.first_row + end; ++row) {
        HWY_DYNAMIC_DISPATCH(trace_row)(tile.setup, static_cast<int>(row), sums.data());
      }
      for (std::size_t wave = 0; wave < sums.size(); ++wave) sums[wave].add_to(tile.sums[wave]);
    });
  }
};

}  // namespace

Implementation cpu_implementation() {
  return {.name = "cpu",
          .technique = "Packets of rays in vector lanes, on every thread",
          .builds_on = "thrust-cpu",
          .idea = "packets of rays in vector lanes",
          .where = Where::host,
          .speed_rank = 2,
          .sources = {"src/workloads/rays/impl/cpu.cpp"},
          .memory_bytes = SweepRun::memory_bytes<Where::host>,
          .start = start<CpuRun>};
}

}  // namespace warpscope::rays
#endif
