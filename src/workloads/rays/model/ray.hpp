#pragma once

#include <cstdint>
#include <type_traits>

#include "workloads/rays/model/tree.hpp"

// One tube of the shooting-and-bouncing-rays method: its launch, what it returns to the radar at a hit, and its bounce.
// docs/rays.md gives the formulas.
namespace warpscope::rays {

constexpr int most_bounces = 64;
constexpr float lift = 1e-5F;  // of the diagonal: a reflected ray starts this far off its face

// The square grid of rays for one direction of the radar.
struct Launch {
  Vec3d to_radar;
  Vec3d v;  // the two polarisations, along θ and φ
  Vec3d h;
  Vec3d u1;  // the grid's axes
  Vec3d u2;
  double pitch;  // a tube's area is its square
  int columns;
  int rows;

  [[nodiscard]] HOST_DEVICE std::int64_t rays() const { return std::int64_t{columns} * rows; }
};

struct Coating {
  bool present = false;
  Complex epsilon = 1;
  Complex mu = 1;
  float thickness = 0;  // in metres, on metal; infinite for a solid
};

// What a frequency needs.
struct Wave {
  double per_metre;  // wavelengths
  float half_tube;   // k × pitch / 2
};

// Received on the first polarisation when the second is sent, in units of tube area over wavelength.
enum Channel { vv, hh, vh, hv, channels };
struct Returned {
  Complex channel[channels];
};

// On metal the fields stay real, so `Field` is float. A coating makes it Complex.
template <class Field>
struct Ray {
  Vec3d point;
  Vec3d direction;
  double length;  // of its path, from the plane through the target's centre
  Vec3f origin;   // the point, lifted off its face for the walk
  Vec3f u1;       // the sides of the tube
  Vec3f u2;
  Vec3<Field> e_v;  // the field, when V was sent and when H was
  Vec3<Field> e_h;
  Returned returned;
  int bounces;

  [[nodiscard]] HOST_DEVICE Probe probe() const { return {origin, direction.as<float>(), u1, u2}; }
};

// All that a ray needs to know.
struct Shot {
  TreeView tree;
  Launch launch;
  Coating coating;
  int bounce_limit;
  const Wave* waves;
  int wave_count;
};

// The ray through a point of the plane across the target's centre.
template <class Field>
HOST_DEVICE Ray<Field> ray_through(const Shot& shot, Vec3d point) {
  const Launch& launch = shot.launch;
  const double clear = shot.tree.diagonal;
  const Vec3d start = point + launch.to_radar * clear;
  return {start,
          -launch.to_radar,
          -clear,
          start.as<float>(),
          launch.u1.as<float>(),
          launch.u2.as<float>(),
          launch.v.as<float>().as<Field>(),
          launch.h.as<float>().as<Field>(),
          {},
          0};
}

HOST_DEVICE inline Vec3d grid_point(const Launch& launch, double column, double row) {
  return launch.u1 * ((column + 0.5 - 0.5 * launch.columns) * launch.pitch) +
         launch.u2 * ((row + 0.5 - 0.5 * launch.rows) * launch.pitch);
}

template <class Field>
HOST_DEVICE Ray<Field> launch_ray(const Shot& shot, int column, int row) {
  return ray_through<Field>(shot, grid_point(shot.launch, column, row));
}

// The reflection of the field across the plane of incidence, and in it.
struct Reflection {
  Complex across;
  Complex within;
};

HOST_DEVICE inline Reflection reflection_of(const Coating& coating, const Wave& wave, float cosine) {
  // The square root whose imaginary part is not positive.
  const Complex square = coating.epsilon * coating.mu + Complex(cosine * cosine - 1);
  const float larger = std::sqrt((std::sqrt(squared(square)) + std::abs(square.re)) / 2);
  const float smaller = std::abs(square.im) / (2 * larger);
  const Complex root = square.re >= 0 ? Complex(larger, -smaller) : Complex(smaller, -larger);
  const Complex z = square.im > 0 ? Complex(-root.re, root.im) : root;

  // j tan(kzτ) is (1 - echo) / (1 + echo), which neither overflows in a lossy coat nor has poles in a lossless one.
  Complex echo = 0;
  if (!std::isinf(coating.thickness)) {
    const double turns = 2 * wave.per_metre * coating.thickness;
    echo = phasor(-turns * z.re) * std::exp(6.2831853F * static_cast<float>(turns) * z.im);
  }
  const Complex less = Complex(1) - echo;
  const Complex more = Complex(1) + echo;
  const Complex magnetic = less * coating.mu * cosine;
  const Complex electric = more * coating.epsilon * cosine;
  return {(magnetic - more * z) / (magnetic + more * z), (electric - less * z) / (electric + less * z)};
}

// A hit, with the normal turned towards the ray.
struct Incidence {
  Vec3f normal;
  Vec3f direction;
  float cosine;
};

// Each of these two reflects the field `e`, and returns the surface current that radiates.
template <class Field>
HOST_DEVICE Vec3<Field> reflect_on_metal(Vec3<Field>& e, const Incidence& at) {
  const Field normal_part = dot(at.normal, e);
  const Vec3<Field> current = at.direction * normal_part + e * at.cosine;
  e = at.normal * (2.0F * normal_part) - e;
  return current;
}

HOST_DEVICE inline Vec3<Complex> reflect_on_coating(Vec3<Complex>& e, const Incidence& at, Reflection reflection,
                                                    Vec3f to_radar) {
  const Vec3f d = at.direction;
  const Vec3f onward = mirror(d, at.normal);
  const Vec3f sideways = cross(d, at.normal);
  const Vec3f a = dot(sideways, sideways) > 1e-7F ? unit(sideways) : any_across(d);
  const Vec3<Complex> reflected =
      a * (reflection.across * dot(e, a)) + cross(a, onward) * (reflection.within * dot(e, cross(a, d)));
  const Vec3<Complex> current =
      cross(at.normal, cross(d, e) + cross(onward, reflected)) + cross(to_radar, cross(at.normal, e + reflected));
  e = reflected;
  return current * 0.5F;
}

// Moves the ray to a face, adds what it returns from there, and reflects it. False if it only grazes the face.
template <class Field>
HOST_DEVICE bool bounce(Ray<Field>& ray, int face, const Shot& shot, const Wave& wave) {
  const Plane plane = shot.tree.planes[face];
  const double facing = dot(plane.normal, ray.direction);
  if (std::abs(facing) < 1e-6) return false;
  const double distance = (plane.offset - dot(plane.normal, ray.point)) / facing;
  ray.point = ray.point + ray.direction * distance;
  ray.length += distance;

  const Incidence at{plane.normal.as<float>() * (facing < 0 ? 1.0F : -1.0F), ray.direction.template as<float>(),
                     static_cast<float>(std::abs(facing))};
  const Vec3f to_radar = shot.launch.to_radar.as<float>();
  Vec3<Field> current_v;
  Vec3<Field> current_h;
  const bool coated = std::is_same_v<Field, Complex> && shot.coating.present;
  if constexpr (std::is_same_v<Field, Complex>) {
    if (coated) {
      const Reflection reflection = reflection_of(shot.coating, wave, at.cosine);
      current_v = reflect_on_coating(ray.e_v, at, reflection, to_radar);
      current_h = reflect_on_coating(ray.e_h, at, reflection, to_radar);
    }
  }
  if (!coated) {
    current_v = reflect_on_metal(ray.e_v, at);
    current_h = reflect_on_metal(ray.e_h, at);
  }

  // The tube's footprint on the face radiates like a small plate.
  const Vec3f turn = to_radar - at.direction;
  const float stretch = 1 / at.cosine;
  const auto pattern = [&](Vec3f side) {
    return sinc(wave.half_tube * (dot(turn, side) + dot(turn, at.direction) * dot(at.normal, side) * stretch));
  };
  const Complex delay = phasor((ray.length - dot(shot.launch.to_radar, ray.point)) * wave.per_metre);
  const Complex weight = Complex(-delay.im, -delay.re) * (stretch * pattern(ray.u1) * pattern(ray.u2));
  const auto add = [&](Channel channel, const Vec3d& receiver, const Vec3<Field>& current) {
    ray.returned.channel[channel] = ray.returned.channel[channel] + weight * dot(receiver.as<float>(), current);
  };
  add(vv, shot.launch.v, current_v);
  add(hh, shot.launch.h, current_h);
  add(vh, shot.launch.v, current_h);
  add(hv, shot.launch.h, current_v);

  ray.direction = ray.direction - plane.normal * (2 * facing);
  ray.origin = ray.point.template as<float>() + at.normal * (lift * shot.tree.diagonal);
  ray.u1 = mirror(ray.u1, at.normal);
  ray.u2 = mirror(ray.u2, at.normal);
  ++ray.bounces;
  return true;
}

// Follows a ray to its end. `find` walks the tree, and `note` is told each face after its bounce.
template <class Field, class Find, class Note>
HOST_DEVICE void follow(Ray<Field>& ray, const Shot& shot, const Wave& wave, Find find, const Note& note) {
  while (ray.bounces < shot.bounce_limit) {
    const int face = find(ray.probe()).face;
    if (face < 0 || !bounce(ray, face, shot, wave)) return;
    note(face);
  }
}

// The path is the same at every frequency, so the others only go over its faces again, `stride` apart.
template <class Field>
HOST_DEVICE Returned replay(const Shot& shot, int wave, int column, int row, const int* faces, int count,
                            std::int64_t stride = 1) {
  Ray<Field> ray = launch_ray<Field>(shot, column, row);
  for (int i = 0; i < count; ++i) bounce(ray, faces[i * stride], shot, shot.waves[wave]);
  return ray.returned;
}

}  // namespace warpscope::rays
