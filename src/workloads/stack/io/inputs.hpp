#pragma once

#include <stop_token>
#include <string_view>

#include "workloads/stack/model/cube.hpp"

namespace warpscope::stack {

// Joins the frames of some files and folders, whose names are one to a line. Throws BadInput, naming the file.
Cube read_inputs(std::string_view names, const std::stop_token& stop);

}  // namespace warpscope::stack
