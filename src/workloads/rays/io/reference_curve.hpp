#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "workloads/rays/model/problem.hpp"

namespace warpscope::rays {

// Reads Warpscope's own CSV, or the Austin RCS Benchmark Suite's four numbers a line (HH if the name ends .H.txt,
// otherwise VV).
std::vector<ReferencePoint> read_reference_curve(const std::filesystem::path& path);

// The suite's error measure in dB: the mean absolute difference, with both curves floored 80 dB under the
// reference's peak. The curves must be equally long and not empty.
double austin_score(std::span<const double> computed_dbsm, std::span<const double> reference_dbsm);

}  // namespace warpscope::rays
