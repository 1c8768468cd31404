#include "workloads/rays/prepare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <glm/geometric.hpp>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workloads/rays/io/import.hpp"
#include "workloads/rays/io/reference_curve.hpp"
#include "workloads/rays/model/quantities.hpp"
#include "workloads/rays/parameters.hpp"

namespace warpscope::rays {
namespace {

constexpr double ray_limit = 1e11;  // the most rays in one direction
constexpr double piece_limit = 2e9;

double metres_in(const std::string& unit) {
  if (unit == "in") return 0.0254;
  if (unit == "m") return 1;
  return unit == "cm" ? 0.01 : 0.001;
}

// Finds the built-in shape or the file that the settings name. Settings that do not apply to that kind of target are
// dropped, or refused if the user gave them a value other than the default.
void settle_target(RaysProblem& problem, const Values& given) {
  Values& settings = problem.settings;
  const std::string& target = settings.text("target");
  problem.shape = find_shape(target);
  std::error_code unreadable;
  if (problem.shape == nullptr && !std::filesystem::exists(target, unreadable)) {
    std::string names;
    for (const Shape& shape : shapes()) names += ", " + shape.name;
    throw BadInput(
        fmt::format("{}: there is no such file or shape; give a mesh file, or one of{}", target, names.substr(1)));
  }
  const auto drop = [&](const char* name, std::string_view reason) {
    const Value initial = std::ranges::find(parameters(), name, &Parameter::name)->initial;
    if (given.has(name) && given.at(name) != initial)
      throw BadInput(fmt::format("{} does not apply to {}: {}", name, quote(target), reason));
    settings.erase(name);
  };
  if (problem.shape == nullptr) {
    for (const char* name : {"length", "width", "roll"}) drop(name, "it is for the built-in shapes");
    return;
  }
  for (const char* name : {"units", "up"}) drop(name, "a built-in shape is in metres, with z up");
  const auto dimension = [&](const char* name, double usual) {
    if (settings.real(name) == 0) settings.set(name, usual);
    return settings.real(name);
  };
  const Dimensions usual = problem.shape->usual;
  problem.dimensions = {dimension("length", usual.length), dimension("width", usual.width), settings.real("roll")};
  if (problem.shape->width_means.empty()) drop("width", "it has only a length");
}

std::shared_ptr<const TargetGeometry> load_geometry(RaysProblem& problem, const std::stop_token& stop) {
  const Values& settings = problem.settings;
  const std::string& target = settings.text("target");
  RawMesh raw = problem.shape != nullptr ? make_shape(*problem.shape, problem.dimensions) : read_mesh(target, stop);
  if (problem.shape == nullptr) {
    problem.input_files = std::move(raw.side_files);
    problem.input_files.emplace_back(target);
    const double scale = metres_in(settings.text("units"));
    const bool y_up = settings.text("up") == "y";
    for (glm::dvec3& vertex : raw.vertices)
      vertex = scale * (y_up ? glm::dvec3(vertex.x, -vertex.z, vertex.y) : vertex);
  }
  Mesh mesh = clean_mesh(std::move(raw), target, stop);
  if (mesh.diagonal() < 1e-7 || mesh.diagonal() > 1e7) {
    throw BadInput(fmt::format("{}: it is {:.3g} m across, and the limits are 1e-7 and 1e7; check its units", target,
                               mesh.diagonal()));
  }
  return std::make_shared<const TargetGeometry>(build_geometry(std::move(mesh), stop));
}

bool unchanged(const RaysProblem* previous, const Values& settings, std::initializer_list<const char*> names) {
  return previous != nullptr && std::ranges::all_of(names, [&](const char* name) {
           return previous->settings.has(name) == settings.has(name) &&
                  (!settings.has(name) || previous->settings.at(name) == settings.at(name));
         });
}

void settle_grid(RaysProblem& problem) {
  Values& settings = problem.settings;
  const Mesh& mesh = problem.geometry->mesh;
  problem.fixed_grid = static_cast<int>(settings.integer("grid"));
  const double side = settings.real("grid-side");
  if (problem.fixed_grid > 0) {
    problem.pitch = (side > 0 ? side : mesh.diagonal()) / problem.fixed_grid;
    settings.erase("density");
  } else {
    if (side > 0) throw BadInput("grid-side needs --grid, the rays along that side");
    problem.pitch = problem.shortest_wavelength / settings.real("density");
    settings.erase("grid");
    settings.erase("grid-side");
  }

  const auto too_many = [&](std::string_view what) {
    return BadInput(
        fmt::format("{}: at {:.3g} m it is {:.3g} wavelengths across, and needs over {}; check its units, or lower the "
                    "frequency or density",
                    settings.text("target"), mesh.diagonal(), mesh.diagonal() / problem.shortest_wavelength, what));
  };
  if (problem.fixed_grid == 0 && mesh.diagonal() / problem.pitch > 1e8) throw too_many("10^11 rays a direction");
  double total = 0;
  for (std::int64_t direction = 0; direction < problem.directions(); ++direction) {
    const std::int64_t rays = problem.ray_grid(direction).rays();
    problem.most_rays = std::max(problem.most_rays, rays);
    total += static_cast<double>(rays);
  }
  if (static_cast<double>(problem.most_rays) > ray_limit) throw too_many("10^11 rays a direction");
  problem.items_per_step = total / static_cast<double>(problem.directions());

  double edge_length = 0;
  for (const Wedge& wedge : mesh.wedges) edge_length += glm::distance(wedge.from, wedge.to);
  if (problem.diffraction && 4 * edge_length / problem.shortest_wavelength > piece_limit)
    throw too_many("2 × 10^9 pieces of edge");
}

void describe(RaysProblem& problem) {
  const Mesh& mesh = problem.geometry->mesh;
  const glm::dvec3 size = mesh.size();
  const glm::dvec3 waves = size / problem.shortest_wavelength;
  problem.notes = {fmt::format("{:.3g} × {:.3g} × {:.3g} m", size.x, size.y, size.z),
                   fmt::format("{:.1f} × {:.1f} × {:.1f} wavelengths", waves.x, waves.y, waves.z),
                   fmt::format("{} rays a direction", format_count(std::llround(problem.items_per_step))),
                   fmt::format("{} triangles, {} open edges", format_count(std::ssize(mesh.triangles)),
                               format_count(mesh.open_edges))};
  if (mesh.dropped > 0)
    problem.notes.back() += fmt::format(", {} empty or repeated faces dropped", format_count(mesh.dropped));
  if (mesh.junctions > 0) problem.notes.back() += fmt::format(", {} T-junctions mended", format_count(mesh.junctions));

  const double across = mesh.diagonal() / problem.shortest_wavelength;
  const double least_across = mesh.diagonal() * std::ranges::min(problem.frequencies) / speed_of_light;
  if (problem.shape == nullptr && (across > 3000 || mesh.diagonal() > 200)) {
    problem.warnings.push_back(
        fmt::format("the target is {:.3g} m across and needs {:.2g} rays a direction; are its units right? If it is in "
                    "millimetres, set units to mm",
                    mesh.diagonal(), problem.items_per_step));
  }
  if (least_across < 3) {
    problem.warnings.push_back(
        fmt::format("the target is only {:.2g} wavelengths across, too small for this method, which needs 3 or more; "
                    "check its units and the frequency",
                    least_across));
  }
  if (problem.pitch > problem.shortest_wavelength / 2.9)
    problem.warnings.emplace_back("with under 3 rays a wavelength, the result is rough");
  if (problem.coating.present && problem.settings.text("diffraction") == "on") {
    problem.notes.emplace_back("edge diffraction is left out, because it holds for metal only");
  }
}

// Implementations round differently as they walk the tree, so a few rays that pass within 10⁻⁷ of an edge take another
// path. The tolerance is what that many rays could return.
void set_tolerances(RaysProblem& problem) {
  const double diverging_rays = 2 + 0.03 * std::sqrt(static_cast<double>(problem.most_rays));
  const double one_ray = problem.pitch * problem.pitch / problem.shortest_wavelength;
  problem.fields = {{"amplitudes", ElementType::f64(), diverging_rays * one_ray},
                    {"rays that hit", ElementType::f64(), diverging_rays / 4}};
}

}  // namespace

std::shared_ptr<const RaysProblem> make_problem(const Values& values, const RaysProblem* previous,
                                                const std::stop_token& stop) {
  auto problem = std::make_shared<RaysProblem>();
  const Values& settings = problem->settings = values.with_defaults(parameters());
  const bool fits_frequency = settings.text("freq") == "auto";
  if (!fits_frequency) problem->frequencies = parse_frequencies(settings.text("freq"));
  problem->thetas = parse_angles("theta", settings.text("theta"));
  problem->phis = parse_angles("phi", settings.text("phi"));
  if (static_cast<std::size_t>(problem->directions()) * std::max<std::size_t>(problem->frequencies.size(), 1) >
      most_results) {
    throw BadInput("the frequencies and angles combine to over a million results; give larger steps");
  }
  problem->coating = parse_coating(settings.text("coating"));
  problem->diffraction = settings.text("diffraction") == "on" && !problem->coating.present;
  problem->bounce_limit = static_cast<int>(settings.integer("bounces"));
  problem->last_step = problem->directions();

  if (unchanged(previous, settings, {"reference"})) {
    problem->reference_curve = previous->reference_curve;
  } else if (const std::string& path = settings.text("reference"); !path.empty()) {
    problem->reference_curve = std::make_shared<const std::vector<ReferencePoint>>(read_reference_curve(path));
  }
  settle_target(*problem, values);
  const bool same_target = unchanged(previous, settings, {"target", "units", "up", "length", "width", "roll"});
  problem->geometry = same_target ? previous->geometry : load_geometry(*problem, stop);
  if (same_target) {
    problem->input_files = previous->input_files;
    std::erase(problem->input_files, previous->settings.text("reference"));
  }
  if (problem->reference_curve) problem->input_files.emplace_back(settings.text("reference"));
  if (fits_frequency) {
    const double fitted = std::clamp(20 * speed_of_light / problem->geometry->mesh.diagonal(), 1e3, 1e14);
    problem->settings.set(
        "freq", fitted < 1e9 ? fmt::format("{:.3g}MHz", fitted / 1e6) : fmt::format("{:.3g}GHz", fitted / 1e9));
    problem->frequencies = parse_frequencies(settings.text("freq"));
  }
  problem->shortest_wavelength = speed_of_light / std::ranges::max(problem->frequencies);
  settle_grid(*problem);
  set_tolerances(*problem);
  describe(*problem);
  return problem;
}

}  // namespace warpscope::rays
