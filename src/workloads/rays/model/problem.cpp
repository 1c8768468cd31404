#include "workloads/rays/model/problem.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>
#include <utility>

namespace warpscope::rays {

using std::numbers::pi;

namespace {

Angle angle_of(double in_degrees) { return {std::cos(in_degrees * pi / 180), std::sin(in_degrees * pi / 180)}; }

}  // namespace

Antenna antenna_at(double theta_degrees, double phi_degrees) {
  return antenna_at(angle_of(theta_degrees), angle_of(phi_degrees));
}

RayGrid RaysProblem::ray_grid(std::int64_t direction) const {
  const Antenna sender = antenna_at(theta(direction), phi(direction));
  RayGrid result{.to_radar = sender.towards, .v = sender.v, .h = sender.h, .pitch = pitch};
  // A grid that lined up with a plate's edges would alias, so the grid is turned by 30°.
  const double turn = fixed_grid > 0 ? 0 : pi / 6;
  result.u1 = result.v * std::cos(turn) + result.h * std::sin(turn);
  result.u2 = result.h * std::cos(turn) - result.v * std::sin(turn);
  result.in_float = {result.to_radar.as<float>(), result.v.as<float>(), result.h.as<float>(), result.u1.as<float>(),
                     result.u2.as<float>()};
  const auto rays_along = [&](const Vec3d& axis) {
    const double outline = glm::dot(glm::abs(glm::dvec3(axis.x, axis.y, axis.z)), geometry->mesh.size());
    return fixed_grid > 0 ? fixed_grid : static_cast<int>(outline / pitch) + 1;
  };
  result.columns = rays_along(result.u1);
  result.rows = rays_along(result.u2);
  return result;
}

double RaysProblem::rx_theta(std::int64_t direction, std::size_t receiver) const {
  return rx_thetas.empty() ? theta(direction) : rx_thetas[receiver / receivers_a_ring()];
}

double RaysProblem::rx_phi(std::int64_t direction, std::size_t receiver) const {
  return rx_phis.empty() ? phi(direction) : rx_phis[receiver % receivers_a_ring()];
}

Wave RaysProblem::wave(std::size_t index) const {
  Wave result;
  if (index >= wave_of_group(0)) result.group = groups_apart[std::exchange(index, 0) - wave_of_group(0)];
  result.per_metre = frequencies[index % frequencies.size()] / speed_of_light;
  result.half_tube = static_cast<float>(pi * result.per_metre * pitch);
  if (!rx_thetas.empty()) result.theta = angle_of(rx_theta(0, index / frequencies.size()));
  if (!rx_phis.empty()) result.phi = angle_of(rx_phi(0, index / frequencies.size()));
  return result;
}

std::string RaysProblem::beyond_basic() const {
  const auto is_more_than_metal = [](const Material& each) {
    return each.kind != Material::Kind::metal && each.kind != Material::Kind::absent;
  };
  if (has_sheets()) return "a sheet";
  if (std::ranges::any_of(materials, is_more_than_metal)) return "a coating";
  if (ground) return "a ground";
  if (is_bistatic()) return "a receiver of its own";
  return groups_apart.empty() ? "" : "the groups' shares";
}

bool RaysProblem::has_sheets() const { return std::ranges::any_of(materials, &Material::is_sheet); }

TraceSetup RaysProblem::trace_setup(const RayGrid& ray_grid, std::span<const Wave> waves) const {
  const std::vector<std::uint32_t>& face_groups = geometry->mesh.face_groups;
  return {.tree = geometry->view(),
          .ray_grid = ray_grid,
          .bounce_limit = first_bounce_limit(),
          .waves = waves.data(),
          .wave_count = static_cast<int>(waves.size()),
          .is_basic = beyond_basic().empty(),
          .has_sheets = has_sheets(),
          .has_ground = ground.has_value(),
          .ground = ground.value_or(Material{}),
          .materials = materials.data(),
          .face_groups = face_groups.empty() ? nullptr : face_groups.data()};
}

int RaysProblem::pieces_of(const Wedge& wedge) const {
  return static_cast<int>(4 * glm::distance(wedge.from, wedge.to) / shortest_wavelength) + 1;
}

}  // namespace warpscope::rays
