#pragma once

#include <cstdint>
#include <type_traits>

#include "workloads/rays/model/setup.hpp"

// The physics of one ray in the shooting-and-bouncing-rays method: how it starts, what it returns to the radar at a
// hit, and how it bounces. Each ray stands for a tube with a square cross-section. docs/rays.md gives the formulas.
namespace warpscope::rays {

constexpr int most_bounces = 64;  // in the first pass; see splitting.hpp
constexpr float lift = 1e-5F;     // a reflected ray starts this fraction of the target's diagonal off its face

// `Scalar` is the type of the electric field's components. In the basic case float will do, and any other needs
// Complex.
template <class Scalar>
struct Ray {
  Vec3d point;
  Vec3d direction;
  double length;  // of the path so far, counted from the plane through the target's centre
  Vec3f origin;   // where the next walk of the tree starts: the point, lifted off its face
  Vec3f u1;       // the sides of the tube, in such an order that u2 × u1 is the direction
  Vec3f u2;
  Vec3<Scalar> e_v;  // the electric field if V was sent, and if H was sent
  Vec3<Scalar> e_h;
  Returned returned;
  int bounces;
  int sheet;  // the group of the sheet that its last hit passed into, or -1

  // The direction in float. Converting it would take instructions on doubles.
  [[nodiscard]] HOST_DEVICE Vec3f heading() const { return cross(u2, u1); }
  [[nodiscard]] HOST_DEVICE RayQuery query() const { return {origin, heading(), u1, u2}; }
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
          ray_grid.in_float.u1,
          ray_grid.in_float.u2,
          ray_grid.in_float.v.as<Scalar>(),
          ray_grid.in_float.h.as<Scalar>(),
          {},
          0,
          -1};
}

HOST_DEVICE inline Vec3d grid_point(const RayGrid& ray_grid, double column, double row) {
  return ray_grid.u1 * ((column + 0.5 - 0.5 * ray_grid.columns) * ray_grid.pitch) +
         ray_grid.u2 * ((row + 0.5 - 0.5 * ray_grid.rows) * ray_grid.pitch);
}

template <class Scalar>
HOST_DEVICE Ray<Scalar> launch_ray(const TraceSetup& setup, double column, double row) {
  return ray_through<Scalar>(setup, grid_point(setup.ray_grid, column, row));
}

// A hit, with the normal turned towards the ray.
struct Incidence {
  Vec3f normal;
  Vec3f direction;
  float cosine;
};

// Reflects the field `e` in place, and returns the surface current.
template <class Scalar>
HOST_DEVICE Vec3<Scalar> reflect_on_metal(Vec3<Scalar>& e, const Incidence& at) {
  const Scalar normal_part = dot(at.normal, e);
  const Vec3<Scalar> current = at.direction * normal_part + e * at.cosine;
  e = at.normal * (2.0F * normal_part) - e;
  return current;
}

// The field of a wave along `d` that meets a plane with this normal, and leaves along `onward`.
HOST_DEVICE inline Vec3<Complex> field_after(const Vec3<Complex>& e, Vec3f d, Vec3f normal, Vec3f onward,
                                             Coefficients factors) {
  const Vec3f sideways = cross(d, normal);
  const Vec3f a = dot(sideways, sideways) > 1e-7F ? unit(sideways) : any_across(d);
  return a * (factors.across * dot(e, a)) + cross(a, onward) * (factors.within * dot(e, cross(a, d)));
}

struct Currents {
  Vec3<Complex> electric;
  Vec3<Complex> magnetic;
};

// Replaces the field `e` by the one that passes, or else by the one that is reflected. Returns the surface currents.
HOST_DEVICE inline Currents meet_material(Vec3<Complex>& e, const Incidence& at, const Response& response,
                                          bool passes) {
  const Vec3f d = at.direction;
  const Vec3f onward = mirror(d, at.normal);
  const Vec3<Complex> reflected = field_after(e, d, at.normal, onward, response.reflected);
  const Vec3<Complex> passed = field_after(e, d, at.normal, d, response.passed);
  const Vec3<Complex> stopped = e - passed;
  e = passes ? passed : reflected;
  return {cross(at.normal, cross(d, stopped) + cross(onward, reflected)) * 0.5F,
          cross(at.normal, stopped + reflected) * 0.5F};
}

// The tube's footprint on the face radiates like a small plate. This is what its pattern and its phase in one direction
// depend on, besides the frequency.
struct Footprint {
  double path;    // from the sender to the receiver, by way of the hit
  float slant_1;  // how fast the path changes along each side of the tube
  float slant_2;

  template <class Scalar>
  HOST_DEVICE static Footprint of(const Ray<Scalar>& ray, const Incidence& at, const Vec3d& towards,
                                  Vec3f towards_in_float) {
    const Vec3f turn = towards_in_float - at.direction;
    const float lengthwise = dot(turn, at.direction) * (1 / at.cosine);
    const auto slant = [&](Vec3f side) { return dot(turn, side) + lengthwise * dot(at.normal, side); };
    return {less_dot(ray.length, towards, ray.point), slant(ray.u1), slant(ray.u2)};
  }

  [[nodiscard]] HOST_DEVICE Complex in(double per_metre, float half_tube) const {
    const Complex delay = delay_over(path, per_metre);
    return Complex(-delay.im, -delay.re) * (sinc(half_tube * slant_1) * sinc(half_tube * slant_2));
  }
};

// What one hit returns in the basic case, for any frequency.
struct alignas(16) Echo {
  Footprint footprint;
  float strength[channels];

  HOST_DEVICE void add_to(Returned& returned, double per_metre, float half_tube) const {
    const Complex weight = footprint.in(per_metre, half_tube);
    for (int i = 0; i < channels; ++i) returned.channel[i] = returned.channel[i] + weight * strength[i];
  }
};

// This function and the next give the ray its new fields. The next also adds what the hit returns to the ray.
HOST_DEVICE inline Echo scatter_basic(Ray<float>& ray, const Incidence& at, const RayGrid& ray_grid) {
  const float stretch = 1 / at.cosine;
  const Vec3f current_v = reflect_on_metal(ray.e_v, at) * stretch;
  const Vec3f current_h = reflect_on_metal(ray.e_h, at) * stretch;
  const RayGrid::InFloat& radar = ray_grid.in_float;
  return {Footprint::of(ray, at, ray_grid.to_radar, radar.to_radar),
          {dot(radar.v, current_v), dot(radar.h, current_h), dot(radar.v, current_h), dot(radar.h, current_v)}};
}

HOST_DEVICE inline void scatter(Ray<Complex>& ray, const Incidence& at, int group, bool passes, const TraceSetup& setup,
                                const Wave& wave) {
  Currents from_v{};
  Currents from_h{};
  if (const Material& material = setup.materials[group]; material.kind == Material::Kind::metal) {
    from_v.electric = reflect_on_metal(ray.e_v, at);
    from_h.electric = reflect_on_metal(ray.e_h, at);
  } else {
    const Response response = response_of(material, wave.per_metre, at.cosine);
    from_v = meet_material(ray.e_v, at, response, passes);
    from_h = meet_material(ray.e_h, at, response, passes);
  }
  if (!wave.counts(group)) return;
  for_each_sight(setup, wave, ray.point.z, [&](const Sight& sight) {
    const Footprint footprint = Footprint::of(ray, at, sight.antenna.towards, sight.antenna.towards.as<float>());
    const Complex weight = footprint.in(wave.per_metre, wave.half_tube) * (1 / at.cosine);
    const auto add = [&](Channel channel, const Vec3d& receiver, Complex factor, const Currents& from) {
      const Vec3f p = receiver.as<float>();
      const Complex received = dot(p, from.electric) + dot(cross(p, sight.antenna.towards.as<float>()), from.magnetic);
      ray.returned.channel[channel] = ray.returned.channel[channel] + weight * factor * received;
    };
    add(vv, sight.antenna.v, sight.v, from_v);
    add(hh, sight.antenna.h, sight.h, from_h);
    add(vh, sight.antenna.v, sight.v, from_h);
    add(hv, sight.antenna.h, sight.h, from_v);
  });
}

HOST_DEVICE inline void cross_ground(Ray<Complex>& ray, const TraceSetup& setup, const Wave& wave) {
  const Vec3f d = ray.heading();
  const Coefficients factors = ground_factors(setup.ground, wave.per_metre, d.z);
  ray.e_v = field_after(ray.e_v, d, {0, 0, 1}, d, factors);
  ray.e_h = field_after(ray.e_h, d, {0, 0, 1}, d, factors);
}

// Which of the two rays that leave a sheet is followed.
enum class AtSheet { passes, reflects };

// Moves the ray to a face's plane, adds what that hit returns, and sends the ray on. Returns false if there is no such
// ray: it only grazes the face, or is to reflect off the far wall of a sheet. In the basic case, the hit's
// echo goes to `heard`.
//
// Only what decides the phase is in double, since a GeForce card does doubles at a sixty-fourth of the rate of floats.
template <class Scalar>
HOST_DEVICE bool bounce_off(const Plane& plane, Vec3f normal_in_float, int face, Ray<Scalar>& ray,
                            const TraceSetup& setup, const Wave& wave, AtSheet choice = AtSheet::passes,
                            Echo* heard = nullptr) {
  const double facing = dot(plane.normal, ray.direction);
  const auto cosine = static_cast<float>(facing);
  if (std::abs(cosine) < 1e-6F) return false;
  const double distance = quotient(less_dot(plane.offset, plane.normal, ray.point), facing);
  const bool was_below = ray.bounces > 0 && ray.point.z < 0;
  ray.point = ray.point + ray.direction * distance;
  ray.length += distance;

  const Incidence at{normal_in_float * (cosine < 0 ? 1.0F : -1.0F), ray.heading(), std::abs(cosine)};
  bool passes = false;  // NOLINT(misc-const-correctness): only the general form sets it
  if constexpr (std::is_same_v<Scalar, float>) {
    const Echo echo = scatter_basic(ray, at, setup.ray_grid);
    echo.add_to(ray.returned, wave.per_metre, wave.half_tube);
    if (heard != nullptr) *heard = echo;
  } else {
    if (setup.has_ground && was_below != (ray.point.z < 0)) cross_ground(ray, setup, wave);
    const int group = setup.group_of(face);
    const Material& material = setup.materials[group];
    passes = material.is_sheet() && choice == AtSheet::passes;
    // A sheet that is drawn as a thin solid has two walls, and the first accounts for both.
    const bool is_far_wall = ray.sheet == group && distance * at.cosine <= 2 * material.thickness;
    if (is_far_wall && !passes) return false;
    if (!is_far_wall) scatter(ray, at, group, passes, setup, wave);
    ray.sheet = passes && !is_far_wall ? group : -1;
  }

  ray.origin = ray.point.template as<float>() + at.normal * ((passes ? -lift : lift) * setup.tree.diagonal);
  ++ray.bounces;
  if (passes) return true;
  ray.direction = ray.direction - plane.normal * (2 * facing);
  ray.u1 = mirror(ray.u1, at.normal);
  ray.u2 = -mirror(ray.u2, at.normal);
  return true;
}

template <class Scalar>
HOST_DEVICE bool bounce(Ray<Scalar>& ray, int face, const TraceSetup& setup, const Wave& wave,
                        AtSheet choice = AtSheet::passes, Echo* heard = nullptr) {
  const Plane plane = setup.tree.planes[face];
  return bounce_off(plane, setup.tree.faces[face].normal, face, ray, setup, wave, choice, heard);
}

// Bounces a ray until it leaves the target or has `limit` hits. `find` takes a RayQuery and returns its nearest Hit.
// `note` is called with each face, after the bounce off it.
template <class Scalar, class Find, class Note>
HOST_DEVICE void follow(Ray<Scalar>& ray, const TraceSetup& setup, const Wave& wave, int limit, Find find,
                        const Note& note) {
  while (ray.bounces < limit) {
    const int face = find(ray.query()).face;
    if (face < 0 || !bounce(ray, face, setup, wave)) return;
    note(face);
  }
}

template <class Scalar, class Find, class Note>
HOST_DEVICE void follow(Ray<Scalar>& ray, const TraceSetup& setup, const Wave& wave, Find find, const Note& note) {
  follow(ray, setup, wave, setup.bounce_limit, find, note);
}

// What a ray returns in another wave. Its path is the same for every frequency and receiver, so this bounces it off the
// `count` faces that were recorded, without walking the tree. The entries of `faces` lie `stride` apart.
template <class Scalar>
HOST_DEVICE Returned replay(const TraceSetup& setup, int wave, int column, int row, const int* faces, int count,
                            std::int64_t stride = 1) {
  const Wave& chosen = setup.waves[wave];
  while (!setup.is_basic && count > 0 && !chosen.counts(setup.group_of(faces[(count - 1) * stride]))) --count;
  Ray<Scalar> ray = launch_ray<Scalar>(setup, column, row);
  for (int i = 0; i < count; ++i) bounce(ray, faces[i * stride], setup, chosen);
  return ray.returned;
}

}  // namespace warpscope::rays
