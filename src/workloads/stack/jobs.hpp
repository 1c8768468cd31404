#pragma once

#include "engine/model/workload.hpp"
#include "workloads/stack/model/problem.hpp"

// The ready-made setups. Workload says what each list is for.
namespace warpscope::stack {

std::vector<Job> presets(Where where);
std::vector<Job> bench_jobs(Where where);
std::vector<Job> verify_jobs();
Values small_job_like(const StackProblem& problem);
std::vector<Job> size_sweep(const StackProblem& problem);

}  // namespace warpscope::stack
