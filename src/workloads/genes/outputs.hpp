#pragma once

#include <vector>

#include "engine/model/workload.hpp"

namespace warpscope::genes {

std::vector<Output> outputs();

}  // namespace warpscope::genes
