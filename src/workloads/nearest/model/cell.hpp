#pragma once

#include <vector>

#include "workloads/nearest/model/sites.hpp"

namespace warpscope::nearest {

// The Voronoi cell of one site, as a convex polygon. Every position is relative to the site, so that a small cell far
// from the origin keeps its digits.
class Cell {
 public:
  // Starts again as the whole cell of a vertex of the mesh.
  void reset(const Sites& sites, std::size_t vertex);
  // Starts again as a rectangle.
  void reset(const Extent& box);

  // Removes the points whose dot product with `outward` is over `limit`.
  void clip(Sample outward, double limit);
  void clip_to(const Extent& box);
  // Removes the points that are nearer to `neighbour` than to the site.
  void clip_by(Sample neighbour);

  // The area of the part that is within `radius` of `centre`.
  [[nodiscard]] double area(Sample centre, double radius) const;

 private:
  std::vector<Sample> corners_;  // anticlockwise
  std::vector<Sample> spare_;
};

}  // namespace warpscope::nearest
