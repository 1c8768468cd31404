#pragma once

#include <string>
#include <vector>

#include "engine/model/workload_list.hpp"

namespace warpscope::ui {

// Whether a file's name ends in .cu.
bool names_kernel(const std::string& path);

// Whether the file has a `main`, and so is for the Program tab. Throws BadInput if it cannot be read.
bool holds_program(const std::string& path);

// The index of the workload whose kernel the file defines, or else `preferred`. Throws BadInput if the file cannot be
// read.
std::size_t kernel_owner(const WorkloadList& workloads, const std::string& path, std::size_t preferred);

}  // namespace warpscope::ui
