#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "workloads/nearest/model/samples.hpp"

namespace warpscope::nearest {

// The area of each sample's Voronoi cell inside the extent and the disc. Equal samples share their cell equally. After
// a stop request the result is incomplete.
std::vector<double> cell_weights(std::span<const Sample> samples, const Extent& extent, double radius,
                                 const std::stop_token& stop = {});

}  // namespace warpscope::nearest
