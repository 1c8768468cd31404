#pragma once

#include "engine/model/workload.hpp"

namespace warpscope::nearest {

JobLists job_lists();

}  // namespace warpscope::nearest
