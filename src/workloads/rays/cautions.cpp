#include "workloads/rays/cautions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <numbers>

#include "core/text.hpp"
#include "workloads/rays/io/import.hpp"
#include "workloads/rays/model/imaging.hpp"

namespace warpscope::rays {
namespace {

// Most files do not give their unit, and most CAD programs write millimetres.
bool may_have_wrong_units(const RaysProblem& problem, bool units_were_given) {
  if (problem.shape != nullptr) return false;
  const double metres = problem.given_mesh->diagonal();
  if (metres > 200 || metres > 3000 * problem.shortest_wavelength) return true;
  return !units_were_given && metres > 10 && !is_gltf(problem.settings.text("target"));
}

// The directions that make an angle of under 10° with the target's surface, in the root mean square.
std::int64_t grazing_directions(const RaysProblem& problem) {
  const glm::dmat3& spread = problem.given_mesh->normal_spread;
  const double sine = std::sin(10 * std::numbers::pi / 180);
  std::int64_t count = 0;
  for (std::int64_t direction = 0; direction < problem.directions(); ++direction) {
    const auto [x, y, z] = problem.ray_grid(direction).to_radar;
    if (glm::dot({x, y, z}, spread * glm::dvec3(x, y, z)) < 0.999 * sine * sine) ++count;
  }
  return count;
}

}  // namespace

std::vector<std::string> warnings_for(const RaysProblem& problem, bool units_were_given) {
  std::vector<std::string> warnings;
  const double diagonal = problem.given_mesh->diagonal();
  if (may_have_wrong_units(problem, units_were_given)) {
    warnings.push_back(
        fmt::format("the target is {:.3g} m across and needs {:.2g} rays a direction; are its units right? If it is in "
                    "millimetres, set units to mm",
                    diagonal, problem.items_per_step));
  }
  if (const double across = diagonal * std::ranges::min(problem.frequencies) / speed_of_light; across < 3) {
    warnings.push_back(
        fmt::format("the target is only {:.2g} wavelengths across, too small for this method, which needs 3 or more; "
                    "check its units and the frequency",
                    across));
  }
  if (problem.pitch > problem.shortest_wavelength / 2.9)
    warnings.emplace_back("with under 3 rays a wavelength, the result is rough");
  if (const double sag = problem.geometry->facet_sag / problem.shortest_wavelength; sag > 0.025) {
    warnings.push_back(fmt::format(
        "its curves need too many facets at this frequency, and are followed only to {:.2g} of a wavelength", sag));
  }
  if (problem.geometry->thin_parts > 0) {
    warnings.push_back(
        fmt::format("{} of its parts {} thinner than a quarter of a wavelength; the result for such a rod is "
                    "unreliable, above all if the electric field is at right angles to it",
                    format_count(problem.geometry->thin_parts), problem.geometry->thin_parts == 1 ? "is" : "are"));
  }
  if (const std::int64_t grazing = grazing_directions(problem); grazing > 0) {
    warnings.push_back(
        fmt::format("in {} of the directions the radar grazes the target, within 10°; the result is unreliable there "
                    "if the electric field is at right angles to the surface, as for HH on an upright plate",
                    format_count(grazing)));
  }
  if (problem.frequencies.size() >= fewest_profile_frequencies && problem.fold_free_range() < diagonal) {
    warnings.push_back(
        fmt::format("the range profile folds beyond {:.3g} m, and the target is {:.3g} m across; for a profile, give "
                    "auto as the frequency's step",
                    problem.fold_free_range(), diagonal));
  }
  if (problem.image && fold_free_width(problem) < diagonal) {
    warnings.push_back(fmt::format(
        "the radar image folds beyond {:.3g} m across, and the target is {:.3g} m; give the angle a shorter step",
        fold_free_width(problem), diagonal));
  }
  return warnings;
}

}  // namespace warpscope::rays
