#pragma once

#include "engine/model/workload.hpp"

namespace warpscope::stack {

JobLists job_lists();

}  // namespace warpscope::stack
