#pragma once

#include <vector>

#include "engine/model/workload.hpp"

namespace warpscope::rays {

std::vector<Output> outputs();

}  // namespace warpscope::rays
