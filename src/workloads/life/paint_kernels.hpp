#pragma once

#include "core/colour.hpp"
#include "engine/context.hpp"

namespace warpscope::life {

// The live area, in cells, under each pixel of a picture. A cell that a pixel covers in part counts in part, so no zoom
// shows moiré.
struct Coverage {
  float* live;
  int width;
  int height;
  double left;  // the picture's corner on the board
  double top;
  double side;  // of a pixel, in cells
};

void add_coverage(const Coverage& coverage, const Band& band, const Context& context);

void shade(Pixel* pixels, Where where, const Coverage& coverage, const Region& board, bool grid,
           const Context& context);

}  // namespace warpscope::life
