#pragma once

#include <cmath>

#include "workloads/stack/paint/look.hpp"
#include "workloads/stack/runs/stack_run.hpp"

namespace warpscope::stack {

HOST_DEVICE constexpr Colour nan_colour() { return hex_colour(0x8a2f4a); }
HOST_DEVICE constexpr Colour marker_colour() { return hex_colour(0xffb454); }

// The colour of each pixel of a picture: an input frame on the left of the split, and the result on its right.
struct Painter {
  ColumnArray input;
  ColumnArray result;
  Index pixels_done;
  Size size;
  int channels;
  bool in_colour;
  Look look;
  // The picture's top left corner, and the size of one of its pixels, in the stack's coordinates.
  double left;
  double top;
  double pixel_size;
  int split_x;
  int samples;  // how many are averaged along each side of a pixel
  bool grid;

  HOST_DEVICE Colour operator()(Index x, Index y) const {
    const double stack_x = left + static_cast<double>(x) * pixel_size;
    const double stack_y = top + static_cast<double>(y) * pixel_size;
    if (on_marker(stack_x, stack_y)) return marker_colour();
    if (!inside(stack_x + pixel_size / 2, stack_y + pixel_size / 2)) return hex_colour(0x1b2030);
    if (x == split_x && look.split > 0) return hex_colour(0xe3e7f0);
    const Colour colour = shade(stack_x, stack_y, x < split_x);
    const bool on_line = stack_x - floor(stack_x) < pixel_size || stack_y - floor(stack_y) < pixel_size;
    return grid && on_line ? mix(colour, {}, 0.35F) : colour;
  }

  [[nodiscard]] HOST_DEVICE bool inside(double x, double y) const {
    return x >= 0 && y >= 0 && x < static_cast<double>(size.width) && y < static_cast<double>(size.height);
  }

  // Whether a point is on the square outline round the chosen pixel.
  [[nodiscard]] HOST_DEVICE bool on_marker(double x, double y) const {
    const double away = fmax(fabs(x + pixel_size / 2 - 0.5 - static_cast<double>(look.chosen.x)),
                             fabs(y + pixel_size / 2 - 0.5 - static_cast<double>(look.chosen.y)));
    const double radius = fmax(0.5, 5 * pixel_size);
    return look.chosen.x >= 0 && away >= radius && away < radius + 1.5 * pixel_size;
  }

  [[nodiscard]] HOST_DEVICE Colour shade(double x, double y, bool of_input) const {
    const auto level = [&](int channel) { return brightness(x, y, channel, of_input); };
    const float first = level(0);
    if (first < 0) return nan_colour();
    return in_colour ? Colour{first, fmaxf(level(1), 0), fmaxf(level(2), 0)} : look.contrast.colour(first);
  }

  // The brightness of the mean of the samples in one pixel of the picture, or -1 if they are all NaN. A part of the
  // result that is not computed yet is black.
  [[nodiscard]] HOST_DEVICE float brightness(double x, double y, int channel, bool of_input) const {
    const double spacing = pixel_size / samples;
    double total = 0;
    int count = 0;
    for (int row = 0; row < samples; ++row) {
      for (int column = 0; column < samples; ++column) {
        const auto clamped = [](double place, Index end) {
          return std::clamp<Index>(static_cast<Index>(place), 0, end - 1);
        };
        const Index point = clamped(y + (row + 0.5) * spacing, size.height) * size.width +
                            clamped(x + (column + 0.5) * spacing, size.width);
        const Index pixel = look.first_pixel + point * channels + channel;
        if (!of_input && pixel >= pixels_done) return 0;
        const double value = of_input ? input.at(pixel, look.frame) : result.at(pixel, look.rank);
        if (std::isnan(value)) continue;
        total += value;
        ++count;
      }
    }
    return count == 0 ? -1 : (of_input ? look.contrast : look.result_contrast).brightness(total / count);
  }
};

}  // namespace warpscope::stack
