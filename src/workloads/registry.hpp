#pragma once

#include "engine/model/workload_list.hpp"

namespace warpscope {

WorkloadList all_workloads();

}  // namespace warpscope
