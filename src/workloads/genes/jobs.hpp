#pragma once

#include "engine/model/workload.hpp"

namespace warpscope::genes {

JobLists job_lists();

}  // namespace warpscope::genes
