#pragma once

#include <filesystem>

#include "workloads/nearest/model/trajectory.hpp"

// Samples in an .npy file. Both functions throw BadInput.
namespace warpscope::nearest {

Trajectory read_array_samples(const std::filesystem::path& path);

// Whether the array is of pairs or of complex numbers. Real triples are left out, since they may well be images.
bool array_holds_samples(const std::filesystem::path& path);

}  // namespace warpscope::nearest
