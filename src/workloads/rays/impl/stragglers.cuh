#pragma once

// A small launch lasts as long as its longest paths, and a lane walks the tree one node at a time. So after a few
// bounces such a launch sets its unfinished patches aside. Each of their rays then gets a whole warp, which tests eight
// nodes at once.

#include "workloads/rays/model/oriented_tree.hpp"
#include "workloads/rays/model/ray.hpp"

namespace warpscope::rays {

constexpr int straggler_threads = 128;

// The patches that were set aside, and which of their rays go on.
struct Stragglers {
  static constexpr unsigned most_patches = 8192;

  struct Counts {
    unsigned patches;
    unsigned rays;
  };
  struct SetAside {
    Ray<float> rays[32];
    int direction;
  };
  SetAside* patches;
  unsigned* rays;  // each is 32 times its patch's place, plus its lane
  Counts* counts;
  int after_bounces;

  // Every lane of the warp must call this. `going_on` has a bit for each lane whose ray is unfinished.
  __device__ void add(const Ray<float>& ray, int direction, unsigned going_on) const {
    const unsigned lane = threadIdx.x % 32;
    unsigned place = lane == 0 ? atomicAdd(&counts->patches, 1) : 0;
    unsigned first = lane == 0 ? atomicAdd(&counts->rays, __popc(going_on)) : 0;
    place = __shfl_sync(~0U, place, 0);
    first = __shfl_sync(~0U, first, 0);
    patches[place].rays[lane] = ray;
    if (lane == 0) patches[place].direction = direction;
    if ((going_on >> lane & 1) != 0) rays[first + __popc(going_on & ((1U << lane) - 1))] = 32 * place + lane;
  }
};

// A warp's stack never holds more than 32 nodes of any one level of the tree.
using WarpStack = Link[32 * (oriented_stack / (oriented_width - 1))];

// nearest_hit() for one ray that all the warp's lanes hold. Each lane tests one child of one node.
__device__ inline Hit nearest_hit_by_warp(const OrientedNode* nodes, const Face* faces, const RayQuery& query,
                                          WarpStack& stack) {
  const int lane = threadIdx.x % 32;
  Walker walker(query);
  // Faces wait until some lane has a second leaf, so that the lanes test theirs together.
  Link leaf = no_link;
  const auto test_leaves = [&] {
    for (int index = first_face(leaf); leaf != no_link && index <= last_face(leaf); ++index) {
      const Face face = faces[index];
      walker.test(face, index);
    }
    leaf = no_link;
  };

  Link node = lane < oriented_width ? 0 : no_link;
  for (int size = 0;;) {
    Link entered = no_link;
    if (node != no_link) {
      const Axis axes[3] = {nodes[node].axes[0], nodes[node].axes[1], nodes[node].axes[2]};
      const OrientedChild child = nodes[node].children[lane % oriented_width];
      if (NodeRay(axes, query.origin, query.direction).enters<false>(child, 0, INFINITY)) entered = child.link;
    }
    const bool is_leaf = entered < 0 && entered != no_link;
    if (__any_sync(~0U, is_leaf && leaf != no_link)) test_leaves();
    if (is_leaf) leaf = entered;

    const unsigned pushes = __ballot_sync(~0U, entered >= 0);
    __syncwarp();
    if (entered >= 0) stack[size + __popc(pushes & ((1U << lane) - 1))] = entered;
    __syncwarp();
    size += __popc(pushes);
    if (size == 0) break;
    const int taken = min(size, 32 / oriented_width);
    size -= taken;
    node = lane / oriented_width < taken ? stack[size + lane / oriented_width] : no_link;
  }
  test_leaves();

  Hit nearest = walker.hit;
  for (int bit = 1; bit < 32; bit *= 2) {
    const Hit other{__shfl_xor_sync(~0U, nearest.face, bit), __shfl_xor_sync(~0U, nearest.distance, bit)};
    if (other.is_before(nearest)) nearest = other;
  }
  return nearest;
}

}  // namespace warpscope::rays
