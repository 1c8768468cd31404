#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/model/run.hpp"
#include "workloads/rays/model/ray.hpp"
#include "workloads/rays/model/shapes.hpp"
#include "workloads/rays/model/target_geometry.hpp"

namespace warpscope::rays {

constexpr double speed_of_light = 299'792'458;
constexpr std::size_t fewest_profile_frequencies = 4;  // for a range profile

// One value of a measured or published curve, for comparison.
struct ReferencePoint {
  double frequency_hz;
  double theta_degrees;
  double phi_degrees;
  std::optional<double> vv_dbsm;
  std::optional<double> hh_dbsm;
};

// A sweep of the radar round a target. A step is one direction of the radar, at every frequency. φ changes fastest.
struct RaysProblem : Problem {
  enum FieldIndex : std::size_t { amplitudes, rays_that_hit };

  std::shared_ptr<const Mesh> given_mesh;          // cleaned, but with its facets as they came
  std::shared_ptr<const TargetGeometry> geometry;  // what is traced
  double facet_sag = 0;                            // see Surface
  std::int64_t thin_parts = 0;                     // rods and wires, which are far thinner than a wavelength
  const Shape* shape = nullptr;                    // null for a file
  Dimensions dimensions{};
  std::vector<double> frequencies;
  std::vector<double> thetas;  // in degrees
  std::vector<double> phis;
  Coating coating;
  bool diffraction = true;
  int bounce_limit = 0;
  double pitch = 0;            // the distance between neighbouring rays, in metres
  int fixed_grid = 0;          // rays a side, or 0 for a grid that covers the outline
  std::int64_t most_rays = 0;  // in any one direction
  double shortest_wavelength = 0;
  std::shared_ptr<const std::vector<ReferencePoint>> reference_curve;  // may be null

  [[nodiscard]] std::int64_t directions() const { return std::ssize(thetas) * std::ssize(phis); }
  [[nodiscard]] double theta(std::int64_t direction) const { return thetas[direction / std::ssize(phis)]; }
  [[nodiscard]] double phi(std::int64_t direction) const { return phis[direction % std::ssize(phis)]; }
  [[nodiscard]] RayGrid ray_grid(std::int64_t direction) const;
  [[nodiscard]] Wave wave(std::size_t frequency) const;
  // The distance after which a range profile repeats. It needs two frequencies.
  [[nodiscard]] double fold_free_range() const {
    return speed_of_light / (2 * std::abs(frequencies[1] - frequencies[0]));
  }
  // The number of pieces that an edge is cut into, so that each is at most a quarter of the shortest wavelength.
  [[nodiscard]] int pieces_of(const Wedge& wedge) const;
};

inline const RaysProblem& as_rays(const Problem& problem) { return static_cast<const RaysProblem&>(problem); }

}  // namespace warpscope::rays
