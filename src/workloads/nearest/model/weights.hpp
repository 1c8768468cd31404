#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "workloads/nearest/model/problem.hpp"

// The area of each sample's Voronoi cell. Samples that are equal within rounding share their cell equally. After a stop
// request the result is incomplete.
namespace warpscope::nearest {

// The cells are cut to the extent, and to the disc round the origin.
std::vector<double> cell_weights(std::span<const Sample> samples, const Extent& extent, double radius,
                                 const std::stop_token& stop = {});

// The cells end where the pattern does: see Rim. The extent counts only if all the samples are at one place, which then
// gets its area.
std::vector<double> outlined_weights(std::span<const Sample> samples, const Extent& extent,
                                     const std::stop_token& stop = {});

// The weights of a problem's first `count` samples, cut as its settings say.
std::vector<double> weights_of(const NearestProblem& problem, std::int64_t count, const std::stop_token& stop = {});

}  // namespace warpscope::nearest
