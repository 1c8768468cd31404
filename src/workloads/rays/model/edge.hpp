#pragma once

#include "workloads/rays/model/ray.hpp"

// What a sharp edge returns: Michaeli's fringe currents, to first order. docs/rays.md gives the formulas.
namespace warpscope::rays {

// A Wedge in the form that kernels use. It is cut into equal pieces, each of which the radar either sees or does not.
struct Edge {
  Vec3d start;
  Vec3d piece;      // the vector from the start of one piece to the start of the next
  Vec3d into_face;  // a unit vector in the first face, at right angles to the edge
  Vec3d normal;     // of the first face, pointing away from the second
  Vec3d outward;    // a unit vector that points away from both faces
  double openness;  // the angle outside the wedge, over π
  int first_piece;  // the number of its first piece, counting through all edges
};

// The three fringe coefficients of one face, with the letters that impl/reference.cpp uses for them.
struct Fringe {
  double along;   // f
  double across;  // g
  double mixed;   // x
};

// The coefficients of one face of a wedge. `angle` is the radar's angle above that face, and `cosine` is the cosine of
// the angle between the ray and the edge.
HOST_DEVICE inline Fringe fringe_of(double openness, double angle, double cosine) {
  const bool lit = angle < M_PI;
  const double cos_angle = std::cos(angle);
  double m = cos_angle - 2 * cosine * cosine / (1 - cosine * cosine);
  // Where the face looks straight at the radar, two poles cancel. Moving slightly off that point keeps their finite
  // difference.
  if (lit && std::abs(cos_angle + m) < 1e-5) m = 1e-5 - cos_angle;
  const double q = cos_angle + m;

  const double psi = m >= -1 ? std::acos(std::fmax(-m, -1.0)) : std::acosh(-m);
  const double c = m >= -1 ? std::cos(psi / openness) : std::cosh(psi / openness);
  double s = 1 / openness;
  if (psi >= 1e-6) {
    s = m >= -1 ? std::sin(psi / openness) / std::fmax(std::sin(psi), 1e-6)
                : std::sinh(psi / openness) / std::sinh(psi);
  }
  const double g = openness * (std::cos(angle / openness) - c);
  const double pole = lit ? 1 / q : 0;
  return {std::sin(angle / openness) / g - std::sin(angle) * pole, std::sin(angle) * (s / g - pole),
          s * q / g - 1 / openness};
}

// Adds the amplitude that each channel gets from a metre of the edge. False if the edge returns nothing.
HOST_DEVICE inline bool add_strength(const Edge& edge, const RayGrid& ray_grid, double (&strength)[channels]) {
  constexpr double slack = 1e-9;
  const Vec3d s = ray_grid.to_radar;
  double angle = std::atan2(dot(s, edge.normal), dot(s, edge.into_face));
  if (angle < -slack) angle += 2 * M_PI;
  const Vec3d tangent = cross(edge.into_face, edge.normal);
  const double cosine = -dot(s, tangent);
  const double sine_squared = 1 - cosine * cosine;
  if (angle > edge.openness * M_PI + slack || sine_squared < 1e-8) return false;

  // The second face's tangent is the first's reversed, which changes the sign of the mixed term alone.
  const Fringe first = fringe_of(edge.openness, angle, cosine);
  const Fringe second = fringe_of(edge.openness, edge.openness * M_PI - angle, cosine);
  const auto between = [&](const Vec3d& p, const Vec3d& q) {
    const double p_t = dot(tangent, p);
    const double q_t = dot(tangent, q);
    const double p_h = -dot(tangent, cross(s, p));
    const double q_h = -dot(tangent, cross(s, q));
    return ((first.along + second.along) * p_t * q_t + (first.across + second.across) * p_h * q_h +
            (first.mixed - second.mixed) * cosine * (p_t * q_h + p_h * q_t) / 2) /
           (2 * M_PI * sine_squared);
  };
  strength[vv] += between(ray_grid.v, ray_grid.v);
  strength[hh] += between(ray_grid.h, ray_grid.h);
  strength[vh] += between(ray_grid.v, ray_grid.h);
  strength[hv] += between(ray_grid.h, ray_grid.v);
  return true;
}

}  // namespace warpscope::rays
