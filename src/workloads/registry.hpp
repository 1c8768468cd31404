#pragma once

#include "engine/model/workload_list.hpp"

namespace warpscope {

const WorkloadList& all_workloads();

}  // namespace warpscope
