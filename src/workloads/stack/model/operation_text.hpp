#pragma once

#include <string>
#include <string_view>

#include "workloads/stack/model/statistic.hpp"

namespace warpscope::stack {

constexpr std::string_view operation_list =
    "sort, median, mean, min, max, sum, std, rank:K, percentile:P, trimmed:FRACTION, robust:SIGMAS or clipped:SIGMAS";

// Reads "median" or "clipped:2.5". Throws BadInput, naming the operation and what it takes.
Operation parse_operation(std::string_view text);

std::string to_text(Operation operation);

}  // namespace warpscope::stack
