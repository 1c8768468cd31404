#include "workloads/stack/paint/look.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace warpscope::stack {
namespace {

int layers_a_plane(const StackProblem& problem) { return problem.in_colour() ? 1 : problem.channels; }

Contrast contrast_for_result(Contrast contrast, const StackProblem& problem) {
  if (problem.operation.kind == Operation::Kind::sum) {
    contrast.black *= problem.layout.depth;
    contrast.white *= problem.layout.depth;
  } else if (problem.operation.kind == Operation::Kind::std) {
    // No values between the two points can have a larger standard deviation than this.
    contrast.white = (contrast.white - contrast.black) / 2;
    contrast.black = 0;
  }
  return contrast;
}

}  // namespace

Levels::Levels(const std::vector<double>& sample) {
  if (sample.empty()) return;
  const std::size_t count = sample.size();
  low = sample[count / 200];
  high = sample[count - 1 - count / 150];
  if (high == low) high = sample.back();
  if (high == low) high = low + std::max(std::abs(low), 1.0);
  black = low;
  white = high;

  // A star field is nearly all sky, so stretching that range would make the sky's noise bright. We recognise one by
  // its histogram: a bell, with a bright tail about as long as a Gaussian's or longer. In a Gaussian, the 16th and 84th
  // percentiles are one sigma from the median, and the brightest thousandth starts at 3.1 sigma.
  const double sky = sample[count / 2];
  const double sigma = sky - sample[count * 4 / 25];
  const bool is_bell = sigma > 0 && sample[count * 21 / 25] - sky <= 2 * sigma;
  if (!is_bell || sample[count - 1 - count / 1000] - sky < 2.8 * sigma) return;
  // These put the sky just above black.
  white = std::max(high, sky + 10 * sigma);
  black = std::max(low, sky - (white - sky) / 30);
}

Index layer_count(const StackProblem& problem) { return problem.planes * layers_a_plane(problem); }

const std::vector<double>& sample_of_layer(const ChannelSamples& samples, Index layer) {
  return samples.at(layer % std::ssize(samples));
}

std::string layer_name(const StackProblem& problem, Index layer) {
  const int layers = layers_a_plane(problem);
  std::string name = plane_name(problem.cube->planes, problem.cube->metadata, layer / layers);
  if (layers > 1) name += fmt::format("{}channel {}", name.empty() ? "" : ", ", layer % layers + 1);
  return name;
}

const std::vector<Parameter>& look_parameters() {
  constexpr std::int64_t widest = std::numeric_limits<int>::max();
  static const std::vector<Parameter> all = {
      {.name = "show", .initial = "result", .choices = {"input", "split", "result"}},
      {.name = "split", .initial = 0.5, .min = 0, .max = 1},
      {.name = "frame", .initial = std::int64_t{0}, .min = 0, .max = deepest_column},
      {.name = "play", .initial = "on", .choices = {"on", "off"}},
      {.name = "rank", .initial = std::int64_t{0}, .min = 0, .max = deepest_column},
      {.name = "plane", .initial = std::int64_t{0}, .min = 0, .max = widest},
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
  const Index layer = std::min(values.integer("plane"), layer_count(problem) - 1);
  const int layers = layers_a_plane(problem);
  const Levels levels(sample_of_layer(problem.cube->channel_samples, layer));
  const bool automatic = values.real("black") == 0 && values.real("white") == 1 && !problem.in_colour();
  Look look{.contrast = {.black = automatic ? levels.black : levels.value_at(values.real("black")),
                         .white = automatic ? levels.white : levels.value_at(values.real("white")),
                         .grey = values.text("colours") == "grey" || problem.in_colour()},
            .split = values.text("show") == "input" ? 1.0 : 0.0,
            .frame = place("frame", problem.layout.depth),
            .rank = place("rank", problem.result_layout().depth),
            .layer = layer,
            .first_pixel = layer / layers * problem.plane_pixels() + layer % layers,
            .chosen = {values.integer("x"), values.integer("y")}};
  if (values.text("show") == "split") look.split = values.real("split");
  if (values.text("stretch") == "root") look.contrast.stretch = Contrast::Stretch::root;
  if (values.text("stretch") == "asinh") look.contrast.stretch = Contrast::Stretch::asinh;
  // A colour picture is already encoded for display, so by default it is not stretched again.
  if (problem.in_colour() && !view.look.has("stretch")) look.contrast.stretch = Contrast::Stretch::linear;
  look.result_contrast = contrast_for_result(look.contrast, problem);
  return look;
}

}  // namespace warpscope::stack
