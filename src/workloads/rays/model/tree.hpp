#pragma once

#include <climits>

#include "workloads/rays/model/vectors.hpp"

// The bounding-volume tree that every implementation shares, and one ray's walk through it.
namespace warpscope::rays {

// A link is a node's index or, if negative, a leaf of one to four faces.
using Link = int;
constexpr int leaf_capacity = 4;
constexpr Link no_link = INT_MIN;
constexpr int deepest_tree = 64;

HOST_DEVICE constexpr Link leaf_link(int first_face, int count) { return ~(first_face * leaf_capacity + count - 1); }
HOST_DEVICE constexpr int first_face(Link leaf) { return ~leaf >> 2; }
HOST_DEVICE constexpr int last_face(Link leaf) { return first_face(leaf) + (~leaf & 3); }

struct Box {
  Vec3f low;
  Vec3f high;
};

// It holds its children's boxes, so one cache line decides where to go next.
struct alignas(64) Node {
  Box boxes[2];
  Link children[2];
};

struct alignas(16) Face {
  Vec3f corners[3];
};

// A face's plane, in double: dot(normal, point) == offset.
struct alignas(16) Plane {
  Vec3d normal;
  double offset;
};

struct TreeView {
  const Node* nodes;  // the root is the first
  const Face* faces;
  const Plane* planes;
  float diagonal;  // of the bounding box
};

// A ray as the walk sees it. `u1` and `u2` are unit vectors across it and across each other.
struct Probe {
  Vec3f origin;
  Vec3f direction;
  Vec3f u1;
  Vec3f u2;
};

HOST_DEVICE inline Probe probe_along(Vec3f origin, Vec3f direction) {
  const Vec3f across = any_across(direction);
  return {origin, direction, across, cross(direction, across)};
}

struct Hit {
  int face = -1;  // for a miss
  float distance = INFINITY;
};

// The face test leaves no crack only if a corner rounds alike in every face that has it, and an edge's area alike from
// both sides. So the compiler may not choose what to fuse.
#ifdef __CUDA_ARCH__
__device__ inline float project(Vec3f p, Vec3f u, float less) {
  return fmaf(p.x, u.x, fmaf(p.y, u.y, fmaf(p.z, u.z, -less)));
}
__device__ inline float area(float ax, float ay, float bx, float by) { return __fmul_rn(ax, by) - __fmul_rn(bx, ay); }
__device__ inline float lesser(float a, float b) { return fminf(a, b); }
__device__ inline float greater(float a, float b) { return fmaxf(a, b); }
#else
HOST_DEVICE inline float project(Vec3f p, Vec3f u, float less) { return dot(p, u) - less; }
HOST_DEVICE inline float area(float ax, float ay, float bx, float by) { return ax * by - bx * ay; }
HOST_DEVICE inline float lesser(float a, float b) { return a < b ? a : b; }
HOST_DEVICE inline float greater(float a, float b) { return a > b ? a : b; }
#endif

HOST_DEVICE inline float safe_inverse(float x) { return 1 / (std::abs(x) > 1e-20F ? x : 1e-20F); }

class Walker {
 public:
  HOST_DEVICE explicit Walker(const Probe& probe)
      : probe_(probe),
        inverse_{safe_inverse(probe.direction.x), safe_inverse(probe.direction.y), safe_inverse(probe.direction.z)},
        scaled_{probe.origin.x * inverse_.x, probe.origin.y * inverse_.y, probe.origin.z * inverse_.z},
        own_{dot(probe.origin, probe.u1), dot(probe.origin, probe.u2), dot(probe.origin, probe.direction)} {}

  // Whether the ray is in the box before its nearest hit so far, and from what distance.
  HOST_DEVICE bool enters(const Box& box, float& entry) const {
    const Vec3f a{box.low.x * inverse_.x - scaled_.x, box.low.y * inverse_.y - scaled_.y,
                  box.low.z * inverse_.z - scaled_.z};
    const Vec3f b{box.high.x * inverse_.x - scaled_.x, box.high.y * inverse_.y - scaled_.y,
                  box.high.z * inverse_.z - scaled_.z};
    entry = greater(greater(lesser(a.x, b.x), lesser(a.y, b.y)), greater(lesser(a.z, b.z), 0));
    return entry <= lesser(lesser(greater(a.x, b.x), greater(a.y, b.y)), lesser(greater(a.z, b.z), hit.distance));
  }

  // Seen along the ray, the ray is a point, which is inside if it is on the same side of all three edges. No threshold
  // is involved, so the size of a face does not matter.
  HOST_DEVICE void test(const Face& face, int index) {
    float x[3];
    float y[3];
    for (int i = 0; i < 3; ++i) {
      x[i] = project(face.corners[i], probe_.u1, own_.x);
      y[i] = project(face.corners[i], probe_.u2, own_.y);
    }
    const Vec3f weights{area(x[1], y[1], x[2], y[2]), area(x[2], y[2], x[0], y[0]), area(x[0], y[0], x[1], y[1])};
    if (lesser(lesser(weights.x, weights.y), weights.z) < 0 && greater(greater(weights.x, weights.y), weights.z) > 0)
      return;
    const auto depth = [&](int i) { return project(face.corners[i], probe_.direction, own_.z); };
    const float distance = dot(weights, Vec3f{depth(0), depth(1), depth(2)}) / (weights.x + weights.y + weights.z);
    if (distance > 0 && distance < hit.distance) hit = {index, distance};
  }

  Hit hit;

 private:
  Probe probe_;
  Vec3f inverse_;
  Vec3f scaled_;
  Vec3f own_;  // the origin, along u1, u2 and the ray
};

// Visits the nearer child first. The stack's entries lie `stride` apart, and there is room for the tree's depth plus
// one.
HOST_DEVICE inline Hit nearest_hit(const TreeView& tree, const Probe& probe, Link* stack, int stride) {
  Walker walker(probe);
  int top = 0;
  stack[0] = no_link;
  const auto pop = [&] { return stack[(top -= stride) + stride]; };
  for (Link link = 0; link != no_link;) {
    while (link >= 0) {
      const Node node = tree.nodes[link];
      float entry[2];
      const bool first = walker.enters(node.boxes[0], entry[0]);
      const bool second = walker.enters(node.boxes[1], entry[1]);
      const bool second_leads = second && (!first || entry[1] < entry[0]);
      link = second_leads ? node.children[1] : node.children[0];
      if (first && second) stack[top += stride] = second_leads ? node.children[0] : node.children[1];
      if (!first && !second) link = pop();
    }
    if (link == no_link) break;
    for (int index = first_face(link); index <= last_face(link); ++index) {
      const Face face = tree.faces[index];
      walker.test(face, index);
    }
    link = pop();
  }
  return walker.hit;
}

HOST_DEVICE inline Hit nearest_hit(const TreeView& tree, const Probe& probe) {
  Link stack[deepest_tree + 1];
  return nearest_hit(tree, probe, stack, 1);
}

}  // namespace warpscope::rays
