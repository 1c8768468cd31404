#pragma once

#include <vector>

#include "engine/model/workload.hpp"
#include "workloads/rays/model/problem.hpp"

// The built-in setups. Workload says what each list is for.
namespace warpscope::rays {

std::vector<Job> presets(Where where);
std::vector<Job> bench_jobs(Where where);
std::vector<Job> verify_jobs();
Values small_job_like(const Problem& problem);
std::vector<Job> size_sweep(const RaysProblem& problem);

}  // namespace warpscope::rays
