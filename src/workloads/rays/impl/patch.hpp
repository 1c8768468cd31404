#pragma once

#include "workloads/rays/impl/oriented_tree.hpp"
#include "workloads/rays/model/ray.hpp"

// The rays of a patch of the launch grid are parallel, and those that hit one face are parallel after it too. So one
// thread can walk the tree for them all, with a beam, and leave them only a few faces to test.
namespace warpscope::rays {

constexpr int patch_width = 8;
constexpr int patch_height = 4;

struct alignas(64) Patch {
  static constexpr int capacity = 13;

  int column;  // of its first ray
  int row;
  short direction;  // among those of one launch
  short count;      // of the faces; above `capacity` if they do not fit, and each ray must walk
  // Each is twice the index of a face that a ray may hit first, plus one if nothing is in the way after it.
  int faces[capacity];
};

// Parallel rays through a rectangle round an axis.
struct Beam {
  Probe axis;
  float half_width;
  float half_height;

  enum class Overlap { none, part, whole };
  struct Seen {
    Overlap overlap;
    float nearest;  // of the face's corners
    float farthest;
  };

  // Walker::test, with room at each edge for the rectangle.
  [[nodiscard]] HOST_DEVICE Seen see(const Face& face) const {
    Vec3f corners[3];
    for (int i = 0; i < 3; ++i) {
      const Vec3f offset = face.corners[i] - axis.origin;
      corners[i] = {dot(offset, axis.u1), dot(offset, axis.u2), dot(offset, axis.direction)};
    }
    Box box{corners[0], corners[0]};
    float least[2] = {INFINITY, INFINITY};  // of the edges' weights over the rectangle: at their lowest, and highest
    float most[2] = {-INFINITY, -INFINITY};
    for (int i = 0; i < 3; ++i) {
      const Vec3f a = corners[i];
      const Vec3f b = corners[(i + 1) % 3];
      box = {{lesser(box.low.x, a.x), lesser(box.low.y, a.y), lesser(box.low.z, a.z)},
             {greater(box.high.x, a.x), greater(box.high.y, a.y), greater(box.high.z, a.z)}};
      const float weight = area(a.x, a.y, b.x - a.x, b.y - a.y);
      const float room = std::abs(b.x - a.x) * half_height + std::abs(b.y - a.y) * half_width;
      for (int end = 0; end < 2; ++end) {
        least[end] = lesser(least[end], end == 0 ? weight - room : weight + room);
        most[end] = greater(most[end], end == 0 ? weight - room : weight + room);
      }
    }
    const bool beside = greater(box.low.x, -box.high.x) > half_width || greater(box.low.y, -box.high.y) > half_height;
    if (beside || (least[1] < 0 && most[0] > 0)) return {Overlap::none, 0, 0};
    return {least[0] > 0 || most[1] < 0 ? Overlap::whole : Overlap::part, box.low.z, box.high.z};
  }

  // The rays meet a plane within `spread` of the distance `middle`. A tenth of the height covers its rounding.
  struct Crossing {
    float middle;
    float spread;
  };
  [[nodiscard]] HOST_DEVICE Crossing cross(Vec3f normal, float offset) const {
    const float stretch = safe_inverse(dot(normal, axis.direction));
    const float tilt = std::abs(dot(normal, axis.u1)) + std::abs(dot(normal, axis.u2));
    return {(offset - dot(normal, axis.origin)) * stretch,
            (tilt * half_width + 0.1F * half_height) * std::abs(stretch)};
  }

  template <class Visit>
  HOST_DEVICE bool walk(const OrientedNode* nodes, int& patience, const Visit& visit) const {
    return walk_oriented<true>(nodes, axis.origin, axis.direction,
                               std::sqrt(half_width * half_width + half_height * half_height), patience, visit);
  }
};

// Whether every ray of the beam that this face reflects is sure to leave the target.
HOST_DEVICE inline bool leaves_after(const Beam& beam, int index, const TreeView& tree, const OrientedNode* nodes,
                                     int& patience) {
  constexpr float least_cosine = 0.01F;
  const Plane plane = tree.planes[index];
  const Probe& in = beam.axis;
  const float facing = dot(plane.normal.as<float>(), in.direction);
  if (std::abs(facing) < least_cosine) return false;
  const Vec3f normal = plane.normal.as<float>() * (facing < 0 ? 1.0F : -1.0F);
  const auto offset = static_cast<float>(facing < 0 ? plane.offset : -plane.offset);
  const auto [middle, spread] = beam.cross(normal, offset);

  // The beam's mirror image, from where its first ray meets the plane.
  const Vec3f start = mirror(in.origin + in.direction * (middle - spread), normal) + normal * (2 * offset);
  const Beam out{{start, mirror(in.direction, normal), mirror(in.u1, normal), mirror(in.u2, normal)},
                 beam.half_width,
                 beam.half_height};
  const float below_every_ray = offset + lift / 2 * tree.diagonal;
  return out.walk(nodes, patience, [&](int other) {
    const Face face = tree.faces[other];
    const auto height = [&](int corner) { return dot(normal, face.corners[corner]); };
    const bool clear = greater(greater(height(0), height(1)), height(2)) < below_every_ray ||
                       out.see(face).overlap == Beam::Overlap::none;
    return clear ? INFINITY : -1;
  });
}

// Lists the faces of a patch that has its place. True if its rays will probably have no walk to make. A beam that
// runs along a wall would keep its whole launch waiting, so it gives up after `patience` nodes and faces.
HOST_DEVICE inline bool survey(Patch& patch, const Shot& shot, const OrientedNode* nodes, int patience) {
  const TreeView& tree = shot.tree;
  const Vec3d centre =
      grid_point(shot.launch, patch.column + (patch_width - 1) / 2.0, patch.row + (patch_height - 1) / 2.0);
  // The margin covers rounding, and the lifting of a ray off its face.
  const auto half = [&](int rays) {
    return static_cast<float>((rays - 1) / 2.0 * shot.launch.pitch) + 2 * lift * tree.diagonal;
  };
  const Beam beam{ray_through<float>(shot, centre).probe(), half(patch_width), half(patch_height)};

  int count = 0;
  float depths[Patch::capacity];
  float reach = INFINITY;  // every ray has hit by there
  float front = INFINITY;  // some probably have
  const bool listed = beam.walk(nodes, patience, [&](int index) {
    const Face face = tree.faces[index];
    const Beam::Seen seen = beam.see(face);
    if (seen.overlap == Beam::Overlap::none) return reach;
    const Plane plane = tree.planes[index];
    const auto [middle, spread] = beam.cross(plane.normal.as<float>(), static_cast<float>(plane.offset));
    const float depth = greater(seen.nearest - lift * tree.diagonal, middle - spread);
    if (depth > reach) return reach;
    front = lesser(front, middle + 2 * spread);
    if (seen.overlap == Beam::Overlap::whole) {
      reach = lesser(reach, middle + spread);
      int kept = 0;
      for (int i = 0; i < count; ++i) {
        depths[kept] = depths[i];
        patch.faces[kept] = patch.faces[i];
        kept += depths[i] <= reach ? 1 : 0;
      }
      count = kept;
    }
    if (++count > Patch::capacity) return -1.0F;
    depths[count - 1] = depth;
    patch.faces[count - 1] = 2 * index;
    return reach;
  });
  patch.count = static_cast<short>(listed ? count : Patch::capacity + 1);
  if (!listed) return false;

  // A single ray that goes on makes its whole warp walk, so the first face that is not clear ends the search.
  for (int i = 0; i < count; ++i) {
    // Skipping here, and not with `continue`, keeps a warp's walks together.
    while (i < count && depths[i] > front) ++i;
    if (i == count) break;
    if (!leaves_after(beam, patch.faces[i] / 2, tree, nodes, patience)) return false;
    ++patch.faces[i];
  }
  return true;
}

// Finds one ray's hits in turn, for `follow`.
class PatchFinder {
 public:
  HOST_DEVICE PatchFinder(const Patch& patch, const OrientedNode* nodes, const Face* faces)
      : patch_(patch), nodes_(nodes), faces_(faces), next_(patch.count <= Patch::capacity ? Next::list : Next::walk) {}

  HOST_DEVICE Hit operator()(const Probe& probe) {
    if (next_ == Next::nothing) return {};
    if (next_ == Next::walk) return nearest_hit(nodes_, faces_, probe);
    Walker walker(probe);
    for (int i = 0; i < patch_.count; ++i) {
      const int entry = patch_.faces[i];
      const Face face = faces_[entry >> 1];
      walker.test(face, entry);
    }
    next_ = (walker.hit.face & 1) != 0 ? Next::nothing : Next::walk;
    return {walker.hit.face >> 1, walker.hit.distance};
  }

 private:
  enum class Next { list, walk, nothing };

  const Patch& patch_;
  const OrientedNode* nodes_;
  const Face* faces_;
  Next next_;
};

}  // namespace warpscope::rays
