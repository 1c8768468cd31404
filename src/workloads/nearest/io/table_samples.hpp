#pragma once

#include <filesystem>
#include <stop_token>

#include "workloads/nearest/model/trajectory.hpp"

// Samples in a text table. Both functions throw BadInput.
namespace warpscope::nearest {

// What the user says that a first row of numbers is. pandas writes 0,1 as the header of columns that have no names.
enum class NumberedRow { unknown, header, sample };

Trajectory read_table_samples(const std::filesystem::path& path, NumberedRow numbered_row, const std::stop_token& stop);

// Whether the first rows clearly show that the table holds samples.
bool table_holds_samples(const std::filesystem::path& path);

}  // namespace warpscope::nearest
