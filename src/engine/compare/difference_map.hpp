#pragma once

#include <cmath>
#include <vector>

#include "core/colour.hpp"
#include "engine/compare/placement.hpp"
#include "engine/data/canvas.hpp"
#include "engine/data/context.hpp"
#include "engine/data/view.hpp"
#include "engine/model/run.hpp"

namespace warpscope {

// However far the view is zoomed out, a mark is at least this many pixels wide and high.
constexpr double smallest_mark = 5;
// An error within the tolerance is coloured by error / tolerance, on a logarithmic scale of this many powers of ten.
constexpr float decades_shown = 4;

HOST_DEVICE constexpr Colour wrong_colour() { return hex_colour(0xff3d71); }
// `place` goes from 0, at the bottom of that scale, to 1, for an error as large as the tolerance.
HOST_DEVICE constexpr Colour rounding_colour(float place) {
  return mix(hex_colour(0x23305c), hex_colour(0x7fc4ff), std::clamp(place, 0.0F, 1.0F));
}

// Paints a map of where two runs differ. If the canvas `has_picture`, the marks go over a dimmed copy of that picture,
// and otherwise over a plain background. A mark shows the worst of the elements under it, in all planes.
void paint_difference(const Problem& problem, const Run& a, const Run& b, const std::vector<Placement>& placements,
                      const View& view, const Canvas& canvas, bool has_picture, Context& context);

}  // namespace warpscope
