#pragma once

#include <vector>

#include "workloads/nearest/model/samples.hpp"

namespace warpscope::nearest {

// The Voronoi cell of one site, as a convex polygon that rivals cut down. Its corners are kept relative to the site, so
// a rival that is only a rounding error away still gives the right bisector.
class Cell {
 public:
  // Starts again, as the whole extent.
  void reset(Sample site, const Extent& extent);

  // Whether a rival somewhere in `box` could take any of it.
  [[nodiscard]] bool threatened_from(const Extent& box) const;
  // Gives up what is nearer to the rival.
  void yield_to(Sample rival);

  // Of the part within `radius` of the origin.
  [[nodiscard]] double area(double radius) const;

 private:
  Sample site_;
  std::vector<Sample> corners_;  // anticlockwise
  std::vector<Sample> spare_;
};

}  // namespace warpscope::nearest
