#include "workloads/stack/paint/look.hpp"

#include <algorithm>
#include <limits>

namespace warpscope::stack {

Levels::Levels(const Cube& cube) {
  if (cube.sample.empty()) return;
  const std::size_t count = cube.sample.size();
  low = cube.sample[count / 200];
  high = cube.sample[count - 1 - count / 150];
  if (high == low) high = cube.sample.back();
  if (high == low) high = low + std::max(std::abs(low), 1.0);
}

const std::vector<Parameter>& look_parameters() {
  constexpr std::int64_t widest = std::numeric_limits<int>::max();
  static const std::vector<Parameter> all = {
      {.name = "show", .initial = "result", .choices = {"input", "split", "result"}},
      {.name = "split", .initial = 0.5, .min = 0, .max = 1},
      {.name = "frame", .initial = std::int64_t{0}, .min = 0, .max = deepest_column},
      {.name = "play", .initial = "on", .choices = {"on", "off"}},
      {.name = "rank", .initial = std::int64_t{0}, .min = 0, .max = deepest_column},
      {.name = "black", .initial = 0.0, .min = -widest, .max = widest},
      {.name = "white", .initial = 1.0, .min = -widest, .max = widest},
      {.name = "stretch", .initial = "asinh", .choices = {"linear", "root", "asinh"}},
      {.name = "colours", .initial = "night", .choices = {"night", "grey"}},
      {.name = "x", .initial = std::int64_t{-1}, .min = -1, .max = widest},
      {.name = "y", .initial = std::int64_t{-1}, .min = -1, .max = widest},
  };
  return all;
}

Look make_look(const View& view, const StackProblem& problem) {
  const Values values = view.look.with_defaults(look_parameters());
  const auto place = [&](const char* name, int depth) {
    return static_cast<int>(std::min<std::int64_t>(values.integer(name), depth - 1));
  };
  const Levels levels(*problem.cube);
  Look look{.contrast = {.black = levels.value_at(values.real("black")),
                         .white = levels.value_at(values.real("white")),
                         .grey = values.text("colours") == "grey" || problem.channels >= 3},
            .split = values.text("show") == "input" ? 1.0 : 0.0,
            .frame = place("frame", problem.layout.depth),
            .rank = place("rank", problem.result_layout().depth),
            .chosen = {values.integer("x"), values.integer("y")}};
  if (values.text("show") == "split") look.split = values.real("split");
  if (values.text("stretch") == "root") look.contrast.stretch = Contrast::Stretch::root;
  if (values.text("stretch") == "asinh") look.contrast.stretch = Contrast::Stretch::asinh;
  // A colour picture is already encoded for display, so by default it is not stretched again.
  if (problem.channels >= 3 && !view.look.has("stretch")) look.contrast.stretch = Contrast::Stretch::linear;
  return look;
}

}  // namespace warpscope::stack
