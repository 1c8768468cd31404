#pragma once

#include <bit>
#include <cstdint>

#include "workloads/rays/model/tree.hpp"

// The tree that `tuned`, the second pass on a GPU, and all work along edges walk. A node has four children and axes of
// its own, which follow its part of the surface. So its boxes are thin, and a ray that skims a curved wall or passes
// long slivers enters few of them.
namespace warpscope::rays {

constexpr int oriented_width = 4;
constexpr int oriented_stack = 128;

HOST_DEVICE constexpr Link without_first_face(Link leaf) { return leaf - (leaf_capacity - 1); }

// One axis of a node. A point's coordinate on it is dot(along, point) - middle.
struct alignas(16) Axis {
  Vec3f along;
  float middle;
};

// A box's interval along one axis, packed into 32 bits. The whole word, read as a float, is the centre. The lower 16
// bits, which hardly affect the centre, are the half-length as a bfloat16.
struct Extent {
  std::uint32_t bits;

  [[nodiscard]] HOST_DEVICE float centre() const { return std::bit_cast<float>(bits); }
  [[nodiscard]] HOST_DEVICE float half() const { return std::bit_cast<float>(bits << 16U); }
};

struct alignas(16) OrientedChild {
  Extent extents[3];
  Link link;
};

// A node fills exactly one 128-byte cache line.
struct alignas(128) OrientedNode {
  Axis axes[3];
  OrientedChild children[oriented_width];  // in their order along the first axis
};

// Whether the ray's intervals along the three axes overlap somewhere between 0 and `reach`. Floats that are not
// negative have the same order as their bits, and Hopper finds the largest or least of three integers in one
// instruction.
#ifdef __CUDA_ARCH__
__device__ inline bool spans_meet(const float (&from)[3], const float (&to)[3], float reach) {
  const int entry = __vimax3_s32_relu(__float_as_int(from[0]), __float_as_int(from[1]), __float_as_int(from[2]));
  const int exit = __vimin3_s32(__float_as_int(to[0]), __float_as_int(to[1]), __float_as_int(to[2]));
  return entry <= exit && entry <= __float_as_int(reach);
}
__device__ inline float rough_inverse(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
#else
HOST_DEVICE inline bool spans_meet(const float (&from)[3], const float (&to)[3], float reach) {
  return greater(greater(from[0], from[1]), greater(from[2], 0)) <= lesser(lesser(to[0], to[1]), lesser(to[2], reach));
}
HOST_DEVICE inline float rough_inverse(float x) { return 1 / x; }
#endif

// Which children of a node a ray enters.
struct Entered {
  bool children[oriented_width];
  bool backwards;  // the ray meets them in the reverse of their stored order
};

// A ray in the coordinates of one node.
class NodeRay {
 public:
  HOST_DEVICE NodeRay(const Axis (&axes)[3], Vec3f origin, Vec3f direction) {
    for (int k = 0; k < 3; ++k) {
      inverse_[k] = rough_inverse(dot(axes[k].along, direction) + 1e-20F);
      scaled_[k] = project(origin, axes[k].along, axes[k].middle) * inverse_[k];
    }
  }

  [[nodiscard]] HOST_DEVICE bool goes_backwards() const { return inverse_[0] < 0; }

  template <bool thick>
  [[nodiscard]] HOST_DEVICE bool enters(const OrientedChild& child, float radius, float reach) const {
    float from[3];
    float to[3];
    for (int k = 0; k < 3; ++k) {
      const Extent extent = child.extents[k];
      const float centre = extent.centre() * inverse_[k] - scaled_[k];
      const float half = thick ? extent.half() + radius : extent.half();
      from[k] = centre - half * std::abs(inverse_[k]);
      to[k] = centre + half * std::abs(inverse_[k]);
    }
    return spans_meet(from, to, reach);
  }

 private:
  float inverse_[3]{};
  float scaled_[3]{};
};

template <bool thick>
HOST_DEVICE Entered children_entered(const OrientedNode& node, Vec3f origin, Vec3f direction, float radius,
                                     float reach) {
  const NodeRay ray(node.axes, origin, direction);
  Entered entered{{}, ray.goes_backwards()};
  for (int i = 0; i < oriented_width; ++i) entered.children[i] = ray.enters<thick>(node.children[i], radius, reach);
  return entered;
}

// Pushes the entered children from the farthest to the nearest, and then pops and returns the next link to visit. The
// top of the stack stays in a register meanwhile.
HOST_DEVICE inline Link push_children(const OrientedNode& node, const Entered& entered, Link*& top) {
  Link next = *top--;
  const auto push = [&](int i) {
    if (!entered.children[i]) return;
    *++top = next;
    next = node.children[i].link;
  };
  if (entered.backwards) {
    for (int i = 0; i < oriented_width; ++i) push(i);
  } else {
    for (int i = oriented_width - 1; i >= 0; --i) push(i);
  }
  return next;
}

// Calls `visit` with each face whose box the ray enters, roughly from near to far. `visit` returns how far along the
// ray the walk must still look, which at first is `reach`.
//
// A `thick` ray is a beam: it enters every box that comes within `radius`. Its walk is abandoned, and the result is
// false, if `visit` returns less than zero or if `visit_budget` runs out. Each node and each face takes one from it.
template <bool thick, class Visit>
HOST_DEVICE bool walk_oriented(const OrientedNode* nodes, Vec3f origin, Vec3f direction, float radius,
                               int& visit_budget, const Visit& visit, float reach = INFINITY) {
  Link stack[oriented_stack];
  Link* top = stack;
  *top = no_link;
  // Each iteration handles at most one node and one face. With an inner loop over nodes, a warp's lanes would wait for
  // each other at every leaf, which would lengthen the longest walks.
  for (Link link = 0; link != no_link;) {
    if (link >= 0) {
      if (thick && --visit_budget < 0) return false;
      const OrientedNode node = nodes[link];
      link = push_children(node, children_entered<thick>(node, origin, direction, radius, reach), top);
    }
    if (link >= 0 || link == no_link) continue;
    const int face = first_face(link);
    link = face != last_face(link) ? without_first_face(link) : *top--;
    reach = visit(face);
    if (thick && (reach < 0 || --visit_budget < 0)) return false;
  }
  return true;
}

HOST_DEVICE inline Hit nearest_hit(const OrientedNode* nodes, const Face* faces, const RayQuery& query) {
  Walker walker(query);
  int unused = 0;
  walk_oriented<false>(nodes, query.origin, query.direction, 0, unused, [&](int index) {
    const Face face = faces[index];
    walker.test(face, index);
    return walker.hit.distance;
  });
  return walker.hit;
}

}  // namespace warpscope::rays
