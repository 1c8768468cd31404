#pragma once

#include <stop_token>
#include <string_view>

#include "workloads/stack/model/cube.hpp"

namespace warpscope::stack {

// Reads files and folders, and joins their frames into one array. `names` has one path on each line. Throws BadInput,
// naming the file at fault.
Cube read_inputs(std::string_view names, const std::stop_token& stop);

}  // namespace warpscope::stack
