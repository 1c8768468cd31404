#pragma once

#include <vector>

#include "engine/model/workload.hpp"

namespace warpscope::life {

// The population is saved by running the problem again, so that output keeps a reference to `life`.
std::vector<Output> outputs(const Workload& life);

}  // namespace warpscope::life
