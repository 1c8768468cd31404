#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "workloads/nearest/model/triangulation.hpp"

namespace warpscope::nearest {

// The share of a pattern's size within which two coordinates count as equal. It covers several roundings in float32.
constexpr double rounding_share = 1e-6;

// The distinct positions of some samples, triangulated. Samples that are equal within rounding are one site, which
// takes its position and its label from the first of them. Four more vertices form a frame far outside, so that every
// site's Voronoi cell is a closed polygon.
struct Sites {
  static constexpr int frame_label = -1;

  Triangulation mesh;
  double unit = 0;           // the length, in the samples' units, of one step of the mesh's coordinates
  std::vector<int> site_of;  // for each sample, the label of its site
};

// The frame is too far away to affect a cell within `extent`. After a stop request the mesh is empty.
Sites find_sites(std::span<const Sample> samples, const Extent& extent, const std::stop_token& stop);

}  // namespace warpscope::nearest
