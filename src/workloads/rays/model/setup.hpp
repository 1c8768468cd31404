#pragma once

#include <cstdint>

#include "workloads/rays/model/material.hpp"
#include "workloads/rays/model/tree.hpp"

// What kernels are told about a target, and about one direction of the radar.
namespace warpscope::rays {

// A sender or a receiver, far away.
struct Antenna {
  Vec3d towards;  // from the target
  Vec3d v;        // the two polarisations, along θ and φ
  Vec3d h;

  // Its mirror image in a metal ground.
  [[nodiscard]] HOST_DEVICE Antenna image() const {
    return {{towards.x, towards.y, -towards.z}, {-v.x, -v.y, v.z}, {-h.x, -h.y, h.z}};
  }
};

struct Angle {
  double cosine;
  double sine;
};

HOST_DEVICE inline Antenna antenna_at(Angle theta, Angle phi) {
  return {{theta.sine * phi.cosine, theta.sine * phi.sine, theta.cosine},
          {theta.cosine * phi.cosine, theta.cosine * phi.sine, -theta.sine},
          {-phi.sine, phi.cosine, 0}};
}

// The grid of parallel rays, with square cells, that is sent at the target from one direction of the radar.
struct RayGrid {
  Vec3d to_radar;
  Vec3d v;  // the two polarisations, along θ and φ
  Vec3d h;
  Vec3d u1;  // the grid's axes
  Vec3d u2;
  double pitch;  // the distance between neighbouring rays; a tube's area is its square
  int columns;
  int rows;
  // The five vectors again. A GeForce card converts a double as slowly as it multiplies one.
  struct alignas(16) InFloat {
    Vec3f to_radar;
    Vec3f v;
    Vec3f h;
    Vec3f u1;
    Vec3f u2;
  } in_float;

  [[nodiscard]] HOST_DEVICE std::int64_t rays() const { return std::int64_t{columns} * rows; }
};

// One result of a direction: a frequency, as one receiver gets it.
struct Wave {
  static constexpr int all_groups = -1;

  double per_metre = 0;    // wavelengths in a metre
  float half_tube = 0;     // k × pitch / 2
  int group = all_groups;  // the group of faces whose currents count
  // The receiver's direction. An angle of two zeros stands for the sender's.
  Angle theta{};
  Angle phi{};

  [[nodiscard]] HOST_DEVICE bool counts(int face_group) const { return group == all_groups || group == face_group; }

  [[nodiscard]] HOST_DEVICE Antenna receiver(const RayGrid& sent) const {
    const auto either = [](Angle own, Angle other) { return own.cosine == 0 && own.sine == 0 ? other : own; };
    return antenna_at(either(theta, {sent.to_radar.z, -sent.v.z}), either(phi, {sent.h.y, -sent.h.x}));
  }
};

// A pair of polarisations: the first letter is the one received, and the second the one sent.
enum Channel { vv, hh, vh, hv, channels };
// An amplitude for each channel. A ray's are in units of tube area over wavelength.
struct Returned {
  Complex channel[channels];
};

// Everything that is needed to trace the rays of one direction. It is small enough to pass to a kernel by value.
struct TraceSetup {
  TreeView tree;
  RayGrid ray_grid;
  int bounce_limit;
  const Wave* waves;
  int wave_count;

  // The basic case is bare metal in free space, with the receiver at the sender. It needs none of what follows.
  bool is_basic = true;
  bool has_sheets = false;
  bool has_ground = false;
  Material ground{};
  const Material* materials = nullptr;         // of each group
  const std::uint32_t* face_groups = nullptr;  // null if all faces are in group 0

  [[nodiscard]] HOST_DEVICE int group_of(int face) const {
    return face_groups == nullptr ? 0 : static_cast<int>(face_groups[face]);
  }
  [[nodiscard]] HOST_DEVICE bool is_sheet(int face) const { return has_sheets && materials[group_of(face)].is_sheet(); }
};

// An antenna, with the factors that the ground puts on its two polarisations.
struct Sight {
  Antenna antenna;
  Complex v = 1;
  Complex h = 1;

  HOST_DEVICE Sight(const Antenna& seen_by, const TraceSetup& setup, const Wave& wave, bool by_way_of_ground)
      : antenna(seen_by) {
    if (!by_way_of_ground) return;
    const Coefficients factors = ground_factors(setup.ground, wave.per_metre, antenna.towards.z);
    v = factors.within;
    h = factors.across;
  }
};

// Calls `visit` with the Sight that a wave's receiver has of a point at this height, and with that of its image if
// there is a ground.
template <class Visit>
HOST_DEVICE void for_each_sight(const TraceSetup& setup, const Wave& wave, double height, const Visit& visit) {
  const Antenna receiver = wave.receiver(setup.ray_grid);
  for (int side = 0; side < (setup.has_ground ? 2 : 1); ++side) {
    const bool is_image = side == 1;
    visit(Sight(is_image ? receiver.image() : receiver, setup, wave, setup.has_ground && (height < 0) != is_image));
  }
}

}  // namespace warpscope::rays
