#include "workloads/rays/model/problem.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

namespace warpscope::rays {

using std::numbers::pi;

RayGrid RaysProblem::ray_grid(std::int64_t direction) const {
  const double t = theta(direction) * pi / 180;
  const double p = phi(direction) * pi / 180;
  RayGrid result{.to_radar = {std::sin(t) * std::cos(p), std::sin(t) * std::sin(p), std::cos(t)},
                 .v = {std::cos(t) * std::cos(p), std::cos(t) * std::sin(p), -std::sin(t)},
                 .h = {-std::sin(p), std::cos(p), 0},
                 .pitch = pitch};
  // A grid that lined up with a plate's edges would alias, so the grid is turned by 30°.
  const double turn = fixed_grid > 0 ? 0 : pi / 6;
  result.u1 = result.v * std::cos(turn) + result.h * std::sin(turn);
  result.u2 = result.h * std::cos(turn) - result.v * std::sin(turn);
  const auto rays_along = [&](const Vec3d& axis) {
    const double outline = glm::dot(glm::abs(glm::dvec3(axis.x, axis.y, axis.z)), geometry->mesh.size());
    return fixed_grid > 0 ? fixed_grid : static_cast<int>(outline / pitch) + 1;
  };
  result.columns = rays_along(result.u1);
  result.rows = rays_along(result.u2);
  return result;
}

Wave RaysProblem::wave(std::size_t frequency) const {
  const double per_metre = frequencies[frequency] / speed_of_light;
  return {per_metre, static_cast<float>(pi * per_metre * pitch)};
}

int RaysProblem::pieces_of(const Wedge& wedge) const {
  return static_cast<int>(4 * glm::distance(wedge.from, wedge.to) / shortest_wavelength) + 1;
}

}  // namespace warpscope::rays
