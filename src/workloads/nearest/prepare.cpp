#include "workloads/nearest/prepare.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workloads/nearest/io/sample_reader.hpp"
#include "workloads/nearest/model/outline.hpp"
#include "workloads/nearest/model/patterns.hpp"
#include "workloads/nearest/parameters.hpp"

namespace warpscope::nearest {
namespace {

constexpr std::int64_t most_pixels = 1 << 30;
constexpr double furthest_in_extents = 1e9;
constexpr double tolerance = 1e-6;

bool is_pattern(std::string_view name) { return std::ranges::find(pattern_names, name) != pattern_names.end(); }

bool is_set_to(const Values& settings, const char* name, std::string_view word) {
  return settings.has(name) && lower_case(trim(settings.text(name))) == word;
}

// Fills in the defaults, and drops the parameters that do not apply to this source of samples.
Values settings_of(const Values& given) {
  Values settings = given.with_defaults(parameters());
  if (is_set_to(settings, "move", "")) settings.erase("move");
  if (is_set_to(settings, "header", "auto")) settings.erase("header");
  if (is_set_to(settings, "radius", ""))
    settings.set("radius", is_set_to(settings, "extent", "auto") ? "outline" : "none");
  const std::string source = settings.text("samples");
  if (source.empty()) {
    throw BadInput(fmt::format("nearest needs samples: give a file, or one of {}", fmt::join(pattern_names, ", ")));
  }
  for (const std::string name : pattern_parameters) {
    if (name == "turns" ? source == "spiral" : is_pattern(source)) continue;
    if (given.has(name)) {
      throw BadInput(fmt::format("--{} shapes {}, and not {}; leave it out", name,
                                 name == "turns" ? "a spiral" : "a built-in pattern", quote(source)));
    }
    settings.erase(name);
  }
  return settings;
}

bool same_source(const Values& a, const Values& b) {
  const auto same = [&](const char* name) {
    return a.has(name) == b.has(name) && (!a.has(name) || a.at(name) == b.at(name));
  };
  return same("samples") && same("header") && std::ranges::all_of(pattern_parameters, same);
}

Trajectory load(const Values& settings, const std::stop_token& stop) {
  const std::string& source = settings.text("samples");
  if (is_pattern(source))
    return {generate_pattern(source, settings), {settings.integer("shots"), settings.integer("readout")}};
  if (!settings.has("header")) return read_trajectory(source, NumberedRow::unknown, stop);
  return read_trajectory(source, is_set_to(settings, "header", "yes") ? NumberedRow::header : NumberedRow::sample,
                         stop);
}

std::shared_ptr<const Samples> after_moves(const std::shared_ptr<const Trajectory>& source, const Values& settings) {
  if (!settings.has("move")) return {source, &source->samples};
  const auto moved = std::make_shared<Samples>(source->samples);
  for (const auto& [number, to] : parse_moves(settings.text("move"))) {
    if (number < 0 || number >= std::ssize(*moved)) {
      throw BadInput(
          fmt::format("move names sample {}; give one from 0 to {}, or delete that move", number, moved->size() - 1));
    }
    (*moved)[number] = to;
  }
  return moved;
}

void require_grid_point_in_disc(const NearestProblem& problem) {
  const GridGeometry& geometry = problem.geometry;
  const auto middle = [](double place, int pixels) { return std::clamp(std::floor(place), 0.0, pixels - 1.0) + 0.5; };
  const Sample closest =
      geometry.position(middle(geometry.column_of(0), geometry.width), middle(geometry.row_of(0), geometry.height));
  if (in_disc(closest, problem.radius)) return;
  throw BadInput(fmt::format("no grid point lies within radius {:g} of the origin; give a radius over {:g}, or none",
                             problem.radius, std::hypot(closest.x, closest.y)));
}

std::vector<CentredPoint> centre_samples(const NearestProblem& problem) {
  const Extent& extent = problem.geometry.extent;
  const Sample centre = extent.centre();
  const double limit = furthest_in_extents * std::min(extent.width(), extent.height());
  std::vector<CentredPoint> centred_samples;
  centred_samples.reserve(problem.samples->size());
  for (const Sample& sample : *problem.samples) {
    const Sample offset{sample.x - centre.x, sample.y - centre.y};
    if (std::max(std::abs(offset.x), std::abs(offset.y)) > limit) {
      throw BadInput(fmt::format(
          "{}: sample {} at ({:g}, {:g}) is over {:g} times the extent's shorter side away from "
          "it; delete the sample, or check the extent",
          problem.settings.text("samples"), centred_samples.size(), sample.x, sample.y, furthest_in_extents));
    }
    centred_samples.push_back({static_cast<float>(offset.x), static_cast<float>(offset.y)});
  }
  return centred_samples;
}

// Whether every coordinate is a multiple of one power of two, and so small a multiple that a float holds every squared
// distance exactly.
bool nothing_is_rounded(const NearestProblem& problem) {
  constexpr double most_units = 1024;
  const GridGeometry& geometry = problem.geometry;
  const double unit = std::exp2(std::ceil(std::log2(geometry.extent.longer_side() / most_units)));
  const auto whole = [&](double length) { return std::fmod(length, unit) == 0; };
  const Sample centre = geometry.extent.centre();
  const auto fits = [&](Sample point) {
    return whole(point.x) && whole(point.y) &&
           std::max(std::abs(point.x - centre.x), std::abs(point.y - centre.y)) <= most_units * unit;
  };
  return fits(geometry.extent.low) && whole(geometry.extent.width() / geometry.width / 2) &&
         whole(geometry.extent.height() / geometry.height / 2) && std::ranges::all_of(*problem.samples, fits);
}

void add_notes(NearestProblem& problem) {
  const auto [low, high] = problem.geometry.extent;
  problem.notes = problem.source->notes;
  if (is_set_to(problem.settings, "extent", "auto")) {
    problem.notes.push_back(
        fmt::format("the extent is {:.10g}:{:.10g}, {:.10g}:{:.10g}", low.x, high.x, low.y, high.y));
  }
  if (problem.outlined && problem.outline.empty())
    problem.notes.emplace_back("the pattern encloses no grid point, so the gap is sought in the whole extent");
  const Extent box = box_round(*problem.samples);
  const bool apart = box.low.x > high.x || box.low.y > high.y || box.high.x < low.x || box.high.y < low.y;
  const bool tiny = problem.count() > 100 && box.longer_side() * 20 < problem.geometry.extent.longer_side();
  if (!apart && !tiny) return;
  problem.warnings.push_back(fmt::format("the samples span {:g}:{:g},{:g}:{:g}; check the extent's units", box.low.x,
                                         box.high.x, box.low.y, box.high.y));
}

std::shared_ptr<const NearestProblem> assemble(Values settings, const std::shared_ptr<const Trajectory>& source,
                                               const std::stop_token& stop) {
  const Size grid = settings.size("grid");
  if (grid.width * grid.height > most_pixels) {
    throw BadInput(
        fmt::format("grid cannot be {}: give at most {} pixels in all", to_text(grid), format_count(most_pixels)));
  }
  const auto problem = std::make_shared<NearestProblem>();
  problem->source = source;
  problem->samples = after_moves(source, settings);
  // The extent and radius come from the samples before any move, so that the picture stays still while one is dragged.
  problem->geometry = {parse_extent(settings.text("extent"), source->samples), static_cast<int>(grid.width),
                       static_cast<int>(grid.height)};
  problem->radius = parse_radius(settings.text("radius"), source->samples);
  problem->outlined = is_set_to(settings, "radius", "outline");
  problem->batch = settings.integer("batch") > 0 ? settings.integer("batch") : std::ssize(source->samples);
  if (!is_pattern(settings.text("samples"))) problem->input_files = {settings.text("samples")};
  problem->settings = std::move(settings);
  require_grid_point_in_disc(*problem);
  problem->centred_samples = centre_samples(*problem);
  if (problem->outlined) problem->outline = outline_table(*problem->samples, problem->geometry, stop);

  const double absolute = tolerance * problem->geometry.extent.longer_side();
  problem->fields = {{"distance", ElementType::f32(), absolute, tolerance},
                     {"distance by index", ElementType::f32(), absolute, tolerance}};
  if (nothing_is_rounded(*problem)) problem->fields.push_back({"index", ElementType::f32()});
  problem->items_per_step = static_cast<double>(problem->geometry.pixels());
  problem->last_step = problem->maps();
  add_notes(*problem);
  return problem;
}

}  // namespace

std::shared_ptr<const NearestProblem> make_problem(const Values& values, const std::stop_token& stop) {
  const Values settings = settings_of(values);
  return assemble(settings, std::make_shared<const Trajectory>(load(settings, stop)), stop);
}

std::shared_ptr<const NearestProblem> change_problem(const NearestProblem& previous, Values values) {
  values = settings_of(values);
  if (values != previous.settings && values.at("batch") == previous.settings.at("batch")) {
    values.set("batch", std::int64_t{0});
  }
  return same_source(values, previous.settings) ? assemble(values, previous.source, {}) : make_problem(values, {});
}

}  // namespace warpscope::nearest
