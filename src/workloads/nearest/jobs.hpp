#pragma once

#include <vector>

#include "engine/model/workload.hpp"

// The workload's named setups; engine/model/workload.hpp says what each list is for.
namespace warpscope::nearest {

std::vector<Job> presets(Where where);
std::vector<Job> bench_jobs(Where where);
std::vector<Job> verify_jobs();
Values small_job();
std::vector<Job> size_sweep(const Problem& problem);

}  // namespace warpscope::nearest
