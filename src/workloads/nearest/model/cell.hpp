#pragma once

#include <vector>

#include "workloads/nearest/model/samples.hpp"

namespace warpscope::nearest {

// The Voronoi cell of one site, as a convex polygon that is clipped by its bisectors with neighbouring sites. The
// corners are kept relative to the site, so a neighbour that is only a rounding error away still gives the right
// bisector.
class Cell {
 public:
  // Starts a new cell for `site`, which covers the whole extent.
  void reset(Sample site, const Extent& extent);

  // Whether a neighbour anywhere in `box` could clip the cell.
  [[nodiscard]] bool may_be_clipped_from(const Extent& box) const;
  // Removes the part of the cell that is nearer to the neighbour than to the site.
  void clip_by(Sample neighbour);

  // The area of the part of the cell that is within `radius` of the origin.
  [[nodiscard]] double area(double radius) const;

 private:
  Sample site_;
  std::vector<Sample> corners_;  // anticlockwise
  std::vector<Sample> spare_;
};

}  // namespace warpscope::nearest
