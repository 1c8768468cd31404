#pragma once

#include "engine/model/workload.hpp"

namespace warpscope::rays {

JobLists job_lists();

}  // namespace warpscope::rays
