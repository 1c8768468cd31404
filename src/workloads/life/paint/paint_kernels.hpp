#pragma once

#include "core/colour.hpp"
#include "engine/data/context.hpp"
#include "workloads/life/paint/changes.hpp"

namespace warpscope::life {

// The live area, in cells, under each pixel of a picture. A cell that a pixel covers in part counts in part, so no zoom
// shows moiré.
struct Coverage {
  float* live;
  int width;
  int height;
  double left;  // the picture's corner on the board
  double top;
  double side;     // of a pixel, in cells
  int states = 2;  // with more, the areas are followed by each pixel's sum of its cells' colours, weighted by area

  [[nodiscard]] HOST_DEVICE Colour* tints() const {
    return reinterpret_cast<Colour*>(live + std::int64_t{width} * height);
  }
};

// `occupied` has a bit for each cell of `states` that is not empty.
void add_coverage(const Coverage& coverage, const Band& states, const Band& occupied, const Context& context);

void shade(Pixel* pixels, Where where, const Coverage& coverage, const Region& board, bool grid, const Recall& recall,
           const Context& context);

}  // namespace warpscope::life
