#pragma once

#include <vector>

#include "engine/model/workload.hpp"
#include "workloads/life/model/problem.hpp"

// Life's built-in setups. Workload says what each list is for.
namespace warpscope::life {

std::vector<Job> presets(Where where);
std::vector<Job> bench_jobs(Where where);
std::vector<Job> verify_jobs();
Values small_job_like(const LifeProblem& problem);
std::vector<Job> size_sweep(const LifeProblem& problem);

}  // namespace warpscope::life
