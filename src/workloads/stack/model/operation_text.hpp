#pragma once

#include <string>
#include <string_view>

#include "workloads/stack/model/statistic.hpp"

namespace warpscope::stack {

// Reads "median" or "clipped:2.5". Throws BadInput, naming the operation and what it takes.
Operation parse_operation(std::string_view text);

std::string to_text(Operation operation);

}  // namespace warpscope::stack
