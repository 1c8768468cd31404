#pragma once

#include <filesystem>
#include <stop_token>

#include "workloads/nearest/io/table_samples.hpp"

namespace warpscope::nearest {

// Reads an .npy array or a text table: at least one sample, all finite. Throws BadInput.
Trajectory read_trajectory(const std::filesystem::path& path, NumberedRow numbered_row = NumberedRow::unknown,
                           const std::stop_token& stop = {});

// Whether the start of the file clearly shows that it holds samples, in a form that read_trajectory() takes.
bool holds_samples(const std::filesystem::path& path);

}  // namespace warpscope::nearest
