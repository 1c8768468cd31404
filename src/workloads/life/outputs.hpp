#pragma once

#include <vector>

#include "engine/model/workload.hpp"

namespace warpscope::life {

// The output for the population runs the problem again, so it keeps a reference to `life`.
std::vector<Output> outputs(const Workload& life);

}  // namespace warpscope::life
