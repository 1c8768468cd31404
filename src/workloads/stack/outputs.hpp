#pragma once

#include <vector>

#include "engine/model/workload.hpp"

namespace warpscope::stack {

std::vector<Output> outputs();

}  // namespace warpscope::stack
