#pragma once

#include <climits>

#include "workloads/rays/model/vectors.hpp"

// The bounding-volume tree (BVH) that every implementation shares, and one ray's traversal of it, called a walk.
namespace warpscope::rays {

// A link is a node's index or, if negative, a leaf. A leaf packs its first face and its count of one to four faces.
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

// A node holds its children's boxes, so reading one cache line is enough to decide where to go next.
struct alignas(64) Node {
  Box boxes[2];
  Link children[2];
};

struct alignas(16) Face {
  Vec3f corners[3];
  Vec3f normal{};  // its Plane's, in float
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

// The part of a ray that a walk of the tree needs. `u1` and `u2` are unit vectors at right angles to the ray and to
// each other.
struct RayQuery {
  Vec3f origin;
  Vec3f direction;
  Vec3f u1;
  Vec3f u2;
};

HOST_DEVICE inline RayQuery query_along(Vec3f origin, Vec3f direction) {
  const Vec3f across = any_across(direction);
  return {origin, direction, across, cross(direction, across)};
}

struct Hit {
  int face = -1;  // -1 for a miss
  float distance = INFINITY;

  // A tie goes to the first face, so that the order of a walk does not matter.
  [[nodiscard]] HOST_DEVICE bool is_before(Hit other) const {
    return distance < other.distance || (distance == other.distance && face < other.face);
  }
};

// The face test is watertight only if a corner is rounded the same way in every face that shares it, and an edge's
// signed area the same way in both of its faces. So these functions fix which operations are fused, instead of leaving
// that to the compiler.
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

// The box and face tests of one ray, and its nearest hit so far.
class Walker {
 public:
  HOST_DEVICE explicit Walker(const RayQuery& query)
      : query_(query),
        inverse_{safe_inverse(query.direction.x), safe_inverse(query.direction.y), safe_inverse(query.direction.z)},
        scaled_{query.origin.x * inverse_.x, query.origin.y * inverse_.y, query.origin.z * inverse_.z},
        projected_origin_{dot(query.origin, query.u1), dot(query.origin, query.u2),
                          dot(query.origin, query.direction)} {}

  // Whether the ray enters the box before its nearest hit so far. `entry` is set to the distance at which it enters.
  HOST_DEVICE bool enters(const Box& box, float& entry) const {
    const Vec3f a{box.low.x * inverse_.x - scaled_.x, box.low.y * inverse_.y - scaled_.y,
                  box.low.z * inverse_.z - scaled_.z};
    const Vec3f b{box.high.x * inverse_.x - scaled_.x, box.high.y * inverse_.y - scaled_.y,
                  box.high.z * inverse_.z - scaled_.z};
    entry = greater(greater(lesser(a.x, b.x), lesser(a.y, b.y)), greater(lesser(a.z, b.z), 0));
    return entry <= lesser(lesser(greater(a.x, b.x), greater(a.y, b.y)), lesser(greater(a.z, b.z), hit.distance));
  }

  // Tests a face, and records it in `hit` if it is the nearest so far. Seen along its direction, the ray is a point,
  // which is inside the face if it is on the same side of all three edges. No threshold is involved, so the size of the
  // face does not matter.
  HOST_DEVICE void test(const Face& face, int index) {
    float x[3];
    float y[3];
    for (int i = 0; i < 3; ++i) {
      x[i] = project(face.corners[i], query_.u1, projected_origin_.x);
      y[i] = project(face.corners[i], query_.u2, projected_origin_.y);
    }
    const Vec3f weights{area(x[1], y[1], x[2], y[2]), area(x[2], y[2], x[0], y[0]), area(x[0], y[0], x[1], y[1])};
    if (lesser(lesser(weights.x, weights.y), weights.z) < 0 && greater(greater(weights.x, weights.y), weights.z) > 0)
      return;
    const auto depth = [&](int i) { return project(face.corners[i], query_.direction, projected_origin_.z); };
    const float distance = dot(weights, Vec3f{depth(0), depth(1), depth(2)}) / (weights.x + weights.y + weights.z);
    if (const Hit found{index, distance}; distance > 0 && found.is_before(hit)) hit = found;
  }

  Hit hit;

 private:
  RayQuery query_;
  Vec3f inverse_;
  Vec3f scaled_;
  Vec3f projected_origin_;  // the origin's coordinates along u1, u2 and the ray
};

// Walks the tree, nearer child first. The entries of `stack` lie `stride` apart, and it must have room for one more
// entry than the tree's depth.
HOST_DEVICE inline Hit nearest_hit(const TreeView& tree, const RayQuery& query, Link* stack, int stride) {
  Walker walker(query);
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

HOST_DEVICE inline Hit nearest_hit(const TreeView& tree, const RayQuery& query) {
  Link stack[deepest_tree + 1];
  return nearest_hit(tree, query, stack, 1);
}

}  // namespace warpscope::rays
