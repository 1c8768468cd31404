#pragma once

#include "engine/model/workload.hpp"

namespace warpscope::life {

JobLists job_lists();

}  // namespace warpscope::life
