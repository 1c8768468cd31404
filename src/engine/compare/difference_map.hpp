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

// However far out the view is, a mark is at least this many pixels a side.
constexpr double smallest_mark = 5;
// An error within the tolerance is coloured by its share of it, over this many powers of ten.
constexpr float decades_shown = 4;

HOST_DEVICE constexpr Colour wrong_colour() { return hex_colour(0xff3d71); }
HOST_DEVICE constexpr Colour rounding_colour(float place) {
  return mix(hex_colour(0x23305c), hex_colour(0x7fc4ff), std::clamp(place, 0.0F, 1.0F));
}

// Dims the canvas, or clears it if it holds no picture, and marks where two runs differ. A mark shows the worst of the
// elements under it, in every plane.
void paint_difference(const Problem& problem, const Run& a, const Run& b, const std::vector<Placement>& placements,
                      const View& view, const Canvas& canvas, bool has_picture, Context& context);

}  // namespace warpscope
