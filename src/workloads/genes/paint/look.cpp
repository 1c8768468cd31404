#include "workloads/genes/paint/look.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/integers.hpp"
#include "core/text.hpp"

namespace warpscope::genes {

const std::vector<Parameter>& look_parameters() {
  static const std::vector<Parameter> all = {
      {.name = "axes", .initial = "auto", .choices = {"auto", "genes", "components"}},
      {.name = "across", .initial = ""},
      {.name = "up", .initial = ""},
      {.name = "run", .initial = std::int64_t{1}, .min = 1, .max = 1 << 20},
      {.name = "courses", .initial = "run", .choices = {"run", "runs"}},
      {.name = "plane", .initial = ""},
  };
  return all;
}

Picture picture_of(const GenesProblem& problem) {
  if (problem.fit) return Picture::courses;
  return problem.runs == 1 ? Picture::cells : Picture::density;
}

Region world_of(const GenesProblem& problem) {
  if (picture_of(problem) != Picture::cells) return {0, 0, plot_side, plot_side};
  const std::int64_t columns =
      std::min<std::int64_t>(std::llround(std::ceil(std::sqrt(1.5 * problem.genes()))), problem.genes());
  return {0, 0, columns, divide_up(problem.genes(), columns)};
}

std::array<int, 2> chosen_genes(const GenesProblem& problem, const Values& look) {
  const auto place = [&](const char* axis, int otherwise) {
    const auto name_of = [&](int gene) -> const std::string& { return problem.network->names[gene]; };
    const auto found =
        look.has(axis) ? std::ranges::find(problem.watched, look.text(axis), name_of) : problem.watched.end();
    return found == problem.watched.end() ? otherwise : static_cast<int>(found - problem.watched.begin());
  };
  return {place("across", 0), place("up", problem.genes() > 1 ? 1 : 0)};
}

bool shows_components(const GenesProblem& problem, const Values& look) {
  const std::string axes = look.has("axes") ? look.text("axes") : "auto";
  return problem.genes() > 1 && (axes == "components" || (axes == "auto" && problem.genes() > 3));
}

int chosen_run(const Values& look, int runs) {
  return look.has("run") ? static_cast<int>(std::clamp<std::int64_t>(look.integer("run"), 1, runs)) - 1 : 0;
}

Plane follow_runs(const GenesProblem& problem, const Values& look, const Levels& sample,
                  const std::optional<Plane>& previous) {
  std::vector<int> runs(sample.runs);
  std::iota(runs.begin(), runs.end(), 0);
  Plane plane = previous.value_or(Plane{});
  const bool components = shows_components(problem, look);
  if (components) refine_components(sample, runs, plane.directions, previous ? 1 : 30);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    Direction& direction = plane.directions.at(axis);
    if (!components) {
      direction.assign(sample.genes, 0);
      direction[chosen_genes(problem, look).at(axis)] = 1;
    }
    auto [low, high] = std::ranges::minmax(project_runs(sample, runs, direction));
    // The margin is for the runs that are not in the sample.
    const double margin = std::max(0.08 * (high - low), 0.05 * problem.usual_level());
    low = components ? low - margin : std::max(low - margin, -margin / 4);
    high += margin;
    // An axis's range widens quickly and narrows slowly.
    const auto ease = [&](double& end, double wanted, bool opens) {
      end = previous ? std::lerp(end, wanted, opens ? 0.5 : 0.1) : wanted;
    };
    ease(plane.low.at(axis), low, low < plane.low.at(axis));
    ease(plane.high.at(axis), high, high > plane.high.at(axis));
  }
  return plane;
}

std::string plane_text(const Plane& plane) {
  return fmt::format("{:.6g} {:.6g} {:.5g} {:.5g}", fmt::join(plane.low, " "), fmt::join(plane.high, " "),
                     fmt::join(plane.directions.front(), " "), fmt::join(plane.directions.back(), " "));
}

std::optional<Plane> plane_in(const Values& look, const GenesProblem& problem) {
  std::vector<double> numbers;
  for (std::string_view rest = look.has("plane") ? std::string_view(look.text("plane")) : ""; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    numbers.push_back(parse_real(word).value_or(0));
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  const std::ptrdiff_t genes = std::ssize(problem.watched);
  if (std::ssize(numbers) != 4 + 2 * genes || numbers[0] >= numbers[2] || numbers[1] >= numbers[3]) return std::nullopt;
  const auto first = numbers.begin() + 4;
  return Plane{{Direction(first, first + genes), Direction(first + genes, numbers.end())},
               {numbers[0], numbers[1]},
               {numbers[2], numbers[3]}};
}

// The two axes have unrelated units, so the plot need not stay square. It is stretched to fill the picture when the
// camera is fitted to the world.
std::array<glm::dvec2, 2> plot_corners(const View& view) {
  const glm::dvec2 size(view.size);
  const glm::dvec2 half = 0.48 * plot_side * size / std::min(size.x, size.y) * glm::dvec2(1, -1);
  return {plot_side / 2.0 - half, plot_side / 2.0 + half};
}

double grid_spacing(double range) {
  const double decade = std::pow(10, std::floor(std::log10(range / 3)));
  const double steps = range / 3 / decade;
  if (steps >= 5) return 5 * decade;
  return steps >= 2 ? 2 * decade : decade;
}

double top_level(const GenesProblem& problem) {
  if (!problem.fit) return problem.constants.r > 0 ? problem.constants.full_level() : 1;
  const double highest = std::ranges::max(problem.fit->courses->observations, {}, &Observation::level).level;
  return highest > 0 ? 1.15 * highest : 1;
}

}  // namespace warpscope::genes
