#pragma once

#include <cmath>

#include "core/colour.hpp"
#include "engine/data/view.hpp"
#include "workloads/stack/model/problem.hpp"

namespace warpscope::stack {

// The range that holds nearly all of the input's values. The look gives the black and white points as fractions of this
// range, so that the same look suits any stack.
struct Levels {
  double low = 0;
  double high = 1;
  // The automatic black and white points, used while the look has its default fractions of 0 and 1. They are `low` and
  // `high`, except in a star field.
  double black = 0;
  double white = 1;

  explicit Levels(const std::vector<double>& sample);

  [[nodiscard]] double value_at(double share) const { return low + (high - low) * share; }
  [[nodiscard]] double share_of(double value) const { return (value - low) / (high - low); }
};

// How values become colours.
struct Contrast {
  enum class Stretch { linear, root, asinh };

  double black = 0;
  double white = 1;
  Stretch stretch = Stretch::linear;
  bool grey = false;

  // From 0 at the black point to 1 at the white point.
  [[nodiscard]] HOST_DEVICE float brightness(double value) const {
    const float share = fminf(fmaxf(static_cast<float>(value - black) / static_cast<float>(white - black), 0), 1);
    if (stretch == Stretch::linear) return share;
    return stretch == Stretch::root ? sqrtf(share) : asinhf(10 * share) / 2.99823F;
  }

  // The aurora colour map, with a fade from black below it; or else grey.
  [[nodiscard]] HOST_DEVICE Colour colour(float level) const {
    constexpr float dusk = 0.35F;
    if (grey) return {level, level, level};
    return level < dusk ? mix(hex_colour(0x03040a), aurora(0), level / dusk) : aurora((level - dusk) / (1 - dusk));
  }
};

// What the picture shows, from the view's look parameters.
struct Look {
  Contrast contrast;
  Contrast result_contrast;  // differs for a sum and a standard deviation, which are not on the input's scale
  double split = 0;          // the share of the picture, from the left, that shows the input
  int frame = 0;
  int rank = 0;  // the place that is shown of a sorted result
  Index layer = 0;
  Index first_pixel = 0;  // of that layer
  Point chosen{-1, -1};   // the marked pixel, whose column is plotted
};

// A layer is what one picture can show: a whole plane if that is in colour, or else one channel of a plane.
Index layer_count(const StackProblem& problem);
std::string layer_name(const StackProblem& problem, Index layer);
// Times and positions share their channel's sample, and so its contrast, which lets them be compared by eye.
const std::vector<double>& sample_of_layer(const ChannelSamples& samples, Index layer);

const std::vector<Parameter>& look_parameters();

Look make_look(const View& view, const StackProblem& problem);

}  // namespace warpscope::stack
