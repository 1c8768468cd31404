#pragma once

#include <cstdint>
#include <type_traits>

#include "workloads/rays/model/tree.hpp"

// The physics of one ray in the shooting-and-bouncing-rays method: how it starts, what it returns to the radar at a
// hit, and how it bounces. Each ray stands for a tube with a square cross-section. docs/rays.md gives the formulas.
namespace warpscope::rays {

constexpr int most_bounces = 64;
constexpr float lift = 1e-5F;  // a reflected ray starts this fraction of the target's diagonal off its face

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

  [[nodiscard]] HOST_DEVICE std::int64_t rays() const { return std::int64_t{columns} * rows; }
};

struct Coating {
  bool present = false;
  Complex epsilon = 1;
  Complex mu = 1;
  float thickness = 0;  // in metres, on metal; infinite for a solid
};

// The constants of one frequency.
struct Wave {
  double per_metre;  // wavelengths in a metre
  float half_tube;   // k × pitch / 2
};

// A pair of polarisations: the first letter is the one received, and the second the one sent.
enum Channel { vv, hh, vh, hv, channels };
// The amplitude that a ray has returned to the radar in each channel, in units of tube area over wavelength.
struct Returned {
  Complex channel[channels];
};

// `Scalar` is the type of the electric field's components. On metal they stay real, so float will do. A coating needs
// Complex.
template <class Scalar>
struct Ray {
  Vec3d point;
  Vec3d direction;
  double length;  // of the path so far, counted from the plane through the target's centre
  Vec3f origin;   // where the next walk of the tree starts: the point, lifted off its face
  Vec3f u1;       // the sides of the tube
  Vec3f u2;
  Vec3<Scalar> e_v;  // the electric field if V was sent, and if H was sent
  Vec3<Scalar> e_h;
  Returned returned;
  int bounces;

  [[nodiscard]] HOST_DEVICE RayQuery query() const { return {origin, direction.as<float>(), u1, u2}; }
};

// Everything that is needed to trace the rays of one direction. It is small enough to pass to a kernel by value.
struct TraceSetup {
  TreeView tree;
  RayGrid ray_grid;
  Coating coating;
  int bounce_limit;
  const Wave* waves;
  int wave_count;
};

// The ray that comes from the radar and passes through `point`, which lies in the plane through the target's centre
// that faces the radar. The ray starts one diagonal before that plane, clear of the target.
template <class Scalar>
HOST_DEVICE Ray<Scalar> ray_through(const TraceSetup& setup, Vec3d point) {
  const RayGrid& ray_grid = setup.ray_grid;
  const double clear = setup.tree.diagonal;
  const Vec3d start = point + ray_grid.to_radar * clear;
  return {start,
          -ray_grid.to_radar,
          -clear,
          start.as<float>(),
          ray_grid.u1.as<float>(),
          ray_grid.u2.as<float>(),
          ray_grid.v.as<float>().as<Scalar>(),
          ray_grid.h.as<float>().as<Scalar>(),
          {},
          0};
}

HOST_DEVICE inline Vec3d grid_point(const RayGrid& ray_grid, double column, double row) {
  return ray_grid.u1 * ((column + 0.5 - 0.5 * ray_grid.columns) * ray_grid.pitch) +
         ray_grid.u2 * ((row + 0.5 - 0.5 * ray_grid.rows) * ray_grid.pitch);
}

template <class Scalar>
HOST_DEVICE Ray<Scalar> launch_ray(const TraceSetup& setup, int column, int row) {
  return ray_through<Scalar>(setup, grid_point(setup.ray_grid, column, row));
}

// The reflection coefficients for the field at right angles to the plane of incidence, and for the field within it.
struct Reflection {
  Complex across;
  Complex within;
};

HOST_DEVICE inline Reflection reflection_of(const Coating& coating, const Wave& wave, float cosine) {
  // z is the square root of εμ - sin²θ whose imaginary part is not positive.
  const Complex square = coating.epsilon * coating.mu + Complex(cosine * cosine - 1);
  const float larger = std::sqrt((std::sqrt(squared(square)) + std::abs(square.re)) / 2);
  const float smaller = std::abs(square.im) / (2 * larger);
  const Complex root = square.re >= 0 ? Complex(larger, -smaller) : Complex(smaller, -larger);
  const Complex z = square.im > 0 ? Complex(-root.re, root.im) : root;

  // For a coat of thickness τ, j tan(kzτ) is computed as (1 - echo) / (1 + echo), with echo = exp(-2jkzτ). That form
  // neither overflows in a lossy coat nor has poles in a lossless one.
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

// This function and the next reflect the field `e` in place, and return the surface current that radiates.
template <class Scalar>
HOST_DEVICE Vec3<Scalar> reflect_on_metal(Vec3<Scalar>& e, const Incidence& at) {
  const Scalar normal_part = dot(at.normal, e);
  const Vec3<Scalar> current = at.direction * normal_part + e * at.cosine;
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

// Moves the ray to a face, adds what that hit returns to the radar, and reflects the ray. Returns false, and leaves the
// ray as it was, if it only grazes the face.
template <class Scalar>
HOST_DEVICE bool bounce(Ray<Scalar>& ray, int face, const TraceSetup& setup, const Wave& wave) {
  const Plane plane = setup.tree.planes[face];
  const double facing = dot(plane.normal, ray.direction);
  if (std::abs(facing) < 1e-6) return false;
  const double distance = (plane.offset - dot(plane.normal, ray.point)) / facing;
  ray.point = ray.point + ray.direction * distance;
  ray.length += distance;

  const Incidence at{plane.normal.as<float>() * (facing < 0 ? 1.0F : -1.0F), ray.direction.template as<float>(),
                     static_cast<float>(std::abs(facing))};
  const Vec3f to_radar = setup.ray_grid.to_radar.as<float>();
  Vec3<Scalar> current_v;
  Vec3<Scalar> current_h;
  const bool coated = std::is_same_v<Scalar, Complex> && setup.coating.present;
  if constexpr (std::is_same_v<Scalar, Complex>) {
    if (coated) {
      const Reflection reflection = reflection_of(setup.coating, wave, at.cosine);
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
  const Complex delay = phasor((ray.length - dot(setup.ray_grid.to_radar, ray.point)) * wave.per_metre);
  const Complex weight = Complex(-delay.im, -delay.re) * (stretch * pattern(ray.u1) * pattern(ray.u2));
  const auto add = [&](Channel channel, const Vec3d& receiver, const Vec3<Scalar>& current) {
    ray.returned.channel[channel] = ray.returned.channel[channel] + weight * dot(receiver.as<float>(), current);
  };
  add(vv, setup.ray_grid.v, current_v);
  add(hh, setup.ray_grid.h, current_h);
  add(vh, setup.ray_grid.v, current_h);
  add(hv, setup.ray_grid.h, current_v);

  ray.direction = ray.direction - plane.normal * (2 * facing);
  ray.origin = ray.point.template as<float>() + at.normal * (lift * setup.tree.diagonal);
  ray.u1 = mirror(ray.u1, at.normal);
  ray.u2 = mirror(ray.u2, at.normal);
  ++ray.bounces;
  return true;
}

// Bounces a ray until it leaves the target or reaches the bounce limit. `find` takes a RayQuery and returns its nearest
// Hit. `note` is called with each face, after the bounce off it.
template <class Scalar, class Find, class Note>
HOST_DEVICE void follow(Ray<Scalar>& ray, const TraceSetup& setup, const Wave& wave, Find find, const Note& note) {
  while (ray.bounces < setup.bounce_limit) {
    const int face = find(ray.query()).face;
    if (face < 0 || !bounce(ray, face, setup, wave)) return;
    note(face);
  }
}

// What a ray returns at another frequency. Its path is the same at every frequency, so this bounces it off the `count`
// faces that were recorded, without walking the tree. The entries of `faces` lie `stride` apart.
template <class Scalar>
HOST_DEVICE Returned replay(const TraceSetup& setup, int wave, int column, int row, const int* faces, int count,
                            std::int64_t stride = 1) {
  Ray<Scalar> ray = launch_ray<Scalar>(setup, column, row);
  for (int i = 0; i < count; ++i) bounce(ray, faces[i * stride], setup, setup.waves[wave]);
  return ray.returned;
}

}  // namespace warpscope::rays
