// Packets of neighbouring rays walk the tree together, one to a vector lane.
//
// Highway compiles this file once for each instruction set, and chooses among them at run time.

#include "workloads/rays/runs/packets.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/rays/runs/packets.cpp"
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
HWY_INLINE Vectors gather(Get get) {
  alignas(64) float parts[3][lanes];
  for (int lane = 0; lane < lanes; ++lane) {
    const Vec3f vector = get(lane);
    parts[0][lane] = vector.x;
    parts[1][lane] = vector.y;
    parts[2][lane] = vector.z;
  }
  return {hn::Load(Tag(), parts[0]), hn::Load(Tag(), parts[1]), hn::Load(Tag(), parts[2])};
}

HWY_INLINE Floats all(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Vectors all(Vec3f a) { return {all(a.x), all(a.y), all(a.z)}; }
HWY_INLINE Floats invert(Floats x) { return all(1) / hn::IfThenElse(hn::Abs(x) > all(1e-20F), x, all(1e-20F)); }
HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Floats dot(const Vectors& a, Vec3f b) { return dot(a, all(b)); }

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

  // The distance at which each ray enters the box; infinite if it does not.
  [[nodiscard]] HWY_INLINE Floats entry(const Box& box) const {
    const Vectors a{(all(box.low.x) - origin.x) * inverse.x, (all(box.low.y) - origin.y) * inverse.y,
                    (all(box.low.z) - origin.z) * inverse.z};
    const Vectors b{(all(box.high.x) - origin.x) * inverse.x, (all(box.high.y) - origin.y) * inverse.y,
                    (all(box.high.z) - origin.z) * inverse.z};
    const Floats in = hn::Max(hn::Max(hn::Min(a.x, b.x), hn::Min(a.y, b.y)), hn::Max(hn::Min(a.z, b.z), all(0)));
    const Floats out = hn::Min(hn::Min(hn::Max(a.x, b.x), hn::Max(a.y, b.y)), hn::Min(hn::Max(a.z, b.z), distance));
    return hn::IfThenElse(in <= out, in, all(INFINITY));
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

HWY_INLINE void descend(Packet& packet, const Node* nodes, const Face* faces) {
  packet.inverse = {invert(packet.direction.x), invert(packet.direction.y), invert(packet.direction.z)};
  Link stack[deepest_tree + 2] = {no_link};
  int top = 0;
  for (Link link = 0; link != no_link;) {
    if (link < 0) {
      for (int index = first_face(link); index <= last_face(link); ++index) packet.test(faces[index], index);
      link = stack[top--];
      continue;
    }
    const Node& node = nodes[link];
    const Floats first = packet.entry(node.boxes[0]);
    const Floats second = packet.entry(node.boxes[1]);
    const bool enters_first = !hn::AllFalse(Tag(), first < all(INFINITY));
    const bool enters_second = !hn::AllFalse(Tag(), second < all(INFINITY));
    if (enters_first && enters_second) {
      const int nearer = hn::CountTrue(Tag(), second < first) > hn::CountTrue(Tag(), first < second) ? 1 : 0;
      stack[++top] = node.children[1 - nearer];
      link = node.children[nearer];
    } else {
      link = enters_first || enters_second ? node.children[enters_first ? 0 : 1] : stack[top--];
    }
  }
}

// The same in the oriented tree. Children are taken in the order in which most of the rays meet them.
HWY_INLINE void descend(Packet& packet, const OrientedNode* nodes, const Face* faces) {
  const auto is_live = packet.distance > all(0);
  Link stack[oriented_stack];
  Link* top = stack;
  *top = no_link;
  for (Link link = 0; link != no_link;) {
    if (link < 0) {
      for (int index = first_face(link); index <= last_face(link); ++index) packet.test(faces[index], index);
      link = *top--;
      continue;
    }
    const OrientedNode& node = nodes[link];
    Floats inverse[3];
    Floats start[3];
    for (int k = 0; k < 3; ++k) {
      inverse[k] = invert(dot(packet.direction, node.axes[k].along));
      start[k] = dot(packet.origin, node.axes[k].along) - all(node.axes[k].middle);
    }
    Entered entered{{},
                    2 * hn::CountTrue(Tag(), hn::And(is_live, inverse[0] < all(0))) > hn::CountTrue(Tag(), is_live)};
    for (int i = 0; i < oriented_width; ++i) {
      Floats in = all(0);
      Floats out = packet.distance;
      for (int k = 0; k < 3; ++k) {
        const Floats centre = (all(node.children[i].extents[k].centre()) - start[k]) * inverse[k];
        const Floats half = all(node.children[i].extents[k].half()) * hn::Abs(inverse[k]);
        in = hn::Max(in, centre - half);
        out = hn::Min(out, centre + half);
      }
      entered.children[i] = !hn::AllFalse(Tag(), in <= out);
    }
    link = push_children(node, entered, top);
  }
}

// Finds each lane's nearest face, or -1 for a miss, and returns whether any lane has one. A lane whose `distance` is
// negative is idle.
template <class AnyNode>
HWY_INLINE bool walk(const AnyNode* nodes, const Face* target_faces, const Vectors& direction, const Vectors& u1,
                     const Vectors& u2, const Vectors& origin, Floats distance, int* faces) {
  Packet packet{direction, u1, u2, origin};
  packet.distance = distance;
  packet.projected_origin = {dot(packet.origin, packet.u1), dot(packet.origin, packet.u2),
                             dot(packet.origin, packet.direction)};
  packet.face = all(hwy::BitCastScalar<float>(-1));

  descend(packet, nodes, target_faces);
  const hn::RebindToSigned<Tag> integers;
  hn::StoreU(hn::BitCast(integers, packet.face), integers, faces);
  return !hn::AllTrue(integers, hn::IsNegative(hn::BitCast(integers, packet.face)));
}

// Most packets miss, so the first walk takes no more of the rays than where they start.
template <class TubeAt, class AnyNode>
HWY_INLINE bool first_walk(const TraceSetup& setup, const AnyNode* nodes, int count, const TubeAt& tube_at,
                           int* faces) {
  const RayGrid& ray_grid = setup.ray_grid;
  return walk(nodes, setup.tree.faces, all((-ray_grid.to_radar).as<float>()), all(ray_grid.u1.as<float>()),
              all(ray_grid.u2.as<float>()), gather([&](int lane) {
                const Tube tube = tube_at(std::min(lane, count - 1));
                return launch_ray<float>(setup, tube.column, tube.row).origin;
              }),
              hn::IfThenElse(hn::FirstN(Tag(), count), all(INFINITY), all(-1)), faces);
}

// The rays of up to `lanes` tubes. `note` is called with a lane and its face after each bounce.
template <class Scalar>
struct Rays {
  Ray<Scalar> rays[lanes];
  int limits[lanes];

  template <class TubeAt, class Note, class AnyNode>
  HWY_INLINE void follow_all(const TraceSetup& setup, const AnyNode* nodes, int count, const TubeAt& tube_at,
                             int piece_limit, int* faces, const Note& note) {
    for (int lane = 0; lane < lanes; ++lane) {
      const Tube tube = tube_at(std::min(lane, count - 1));
      rays[lane] = launch_ray<Scalar>(setup, tube.column, tube.row);
      limits[lane] = tube.role == Tube::Role::piece ? piece_limit : setup.bounce_limit;
    }
    float reach[lanes];
    do {
      for (int lane = 0; lane < lanes; ++lane) {
        const bool hits =
            faces[lane] >= 0 && bounce(rays[lane], faces[lane], setup, tube_at(lane).narrowed(setup.waves[0]));
        if (hits) note(lane, faces[lane]);
        reach[lane] = hits && rays[lane].bounces < limits[lane] ? INFINITY : -1;
      }
    } while (walk(nodes, setup.tree.faces, gather([&](int lane) { return rays[lane].heading(); }),
                  gather([&](int lane) { return rays[lane].u1; }), gather([&](int lane) { return rays[lane].u2; }),
                  gather([&](int lane) { return rays[lane].origin; }), hn::LoadU(Tag(), reach), faces));
  }
};

template <class Scalar>
HWY_NOINLINE void add_replays(const TraceSetup& setup, const Tube& tube, TubePath& path, int limit, Sums* sums) {
  const auto add_from = [&](int first) {
    for (int wave = first; wave < setup.wave_count; ++wave)
      sums[wave] = sums[wave] + path.sums<Scalar>(tube, setup, wave);
  };
  add_from(1);
  const auto find = [&](const RayQuery& query) { return nearest_hit(setup.tree, query); };
  while (setup.has_sheets && path.next_branch(tube, setup, limit, find)) add_from(0);
}

template <class Scalar, class TubeAt, class AnyNode>
HWY_FLATTEN void add_packets(const TraceSetup& setup, const AnyNode* nodes, int count, const TubeAt& tube_at,
                             int piece_limit, Sums* sums) {
  for (int first = 0; first < count; first += lanes) {
    const auto own_tube = [&](int lane) { return tube_at(first + lane); };
    const int own = std::min(count - first, lanes);
    int faces[lanes];
    if (!first_walk(setup, nodes, own, own_tube, faces)) continue;
    Rays<Scalar> packet;
    TubePath paths[lanes];
    packet.follow_all(setup, nodes, own, own_tube, piece_limit, faces,
                      [&](int lane, int face) { paths[lane].add(face); });
    for (int lane = 0; lane < own; ++lane) {
      if (packet.rays[lane].bounces == 0) continue;
      sums[0] = sums[0] + own_tube(lane).sums_of(packet.rays[lane], packet.limits[lane]);
      if (setup.wave_count > 1 || setup.has_sheets)
        add_replays<Scalar>(setup, own_tube(lane), paths[lane], packet.limits[lane], sums);
    }
  }
}

template <class Scalar>
HWY_FLATTEN void mark_packets(const TraceSetup& setup, const OrientedNode* nodes, int row, double per_metre,
                              Mark* marks) {
  const int count = setup.ray_grid.columns + 2;
  for (int first = 0; first < count; first += lanes) {
    const auto own_tube = [&](int lane) { return Tube{first + lane - 1.0, static_cast<double>(row)}; };
    const int own = std::min(count - first, lanes);
    std::fill_n(marks + first, own, Mark{});
    int faces[lanes];
    if (!first_walk(setup, nodes, own, own_tube, faces)) continue;
    Rays<Scalar> packet;
    Marker markers[lanes];
    packet.follow_all(setup, nodes, own, own_tube, 0, faces,
                      [&](int lane, int face) { markers[lane].add_hit(packet.rays[lane], face, setup); });
    for (int lane = 0; lane < own; ++lane) marks[first + lane] = markers[lane].mark(per_metre);
  }
}

template <class TubeAt, class AnyNode>
void add_tubes(const TraceSetup& setup, const AnyNode* nodes, int count, const TubeAt& tube_at, int piece_limit,
               Sums* sums) {
  if (setup.is_basic) {
    add_packets<float>(setup, nodes, count, tube_at, piece_limit, sums);
  } else {
    add_packets<Complex>(setup, nodes, count, tube_at, piece_limit, sums);
  }
}

void row_in_packets(const TraceSetup& setup, int row, Sums* sums) {
  const auto tube_at = [row](int column) { return Tube{static_cast<double>(column), static_cast<double>(row)}; };
  add_tubes(setup, setup.tree.nodes, setup.ray_grid.columns, tube_at, 0, sums);
}

void tubes_in_packets(const TraceSetup& setup, const OrientedNode* nodes, std::span<const Tube> tubes, int piece_limit,
                      Sums* sums) {
  add_tubes(setup, nodes, static_cast<int>(tubes.size()), [&](int index) { return tubes[index]; }, piece_limit, sums);
}

void marks_in_packets(const TraceSetup& setup, const OrientedNode* nodes, int row, double per_metre, Mark* marks) {
  (setup.has_sheets ? mark_packets<Complex> : mark_packets<float>)(setup, nodes, row, per_metre, marks);
}

}  // namespace
}  // namespace warpscope::rays::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpscope::rays {

HWY_EXPORT(row_in_packets);
HWY_EXPORT(tubes_in_packets);
HWY_EXPORT(marks_in_packets);

void trace_row(const TraceSetup& setup, int row, Sums* sums) { HWY_DYNAMIC_DISPATCH(row_in_packets)(setup, row, sums); }

void trace_tubes(const TraceSetup& setup, const OrientedNode* nodes, std::span<const Tube> tubes, int piece_limit,
                 Sums* sums) {
  HWY_DYNAMIC_DISPATCH(tubes_in_packets)(setup, nodes, tubes, piece_limit, sums);
}

void mark_row(const TraceSetup& setup, const OrientedNode* nodes, int row, double per_metre, Mark* marks) {
  HWY_DYNAMIC_DISPATCH(marks_in_packets)(setup, nodes, row, per_metre, marks);
}

}  // namespace warpscope::rays
#endif
