#pragma once

#include <vector>

#include "engine/model/workload.hpp"

namespace warpscope::nearest {

std::vector<Output> outputs();

}  // namespace warpscope::nearest
