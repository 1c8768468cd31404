#pragma once

#include <vector>

#include "engine/model/workload.hpp"
#include "workloads/genes/model/problem.hpp"

// The ready-made setups, each as Workload describes it.
namespace warpscope::genes {

std::vector<Job> presets(Where where);
std::vector<Job> bench_jobs(Where where);
std::vector<Job> verify_jobs();
Values small_job_like(const GenesProblem& problem);
std::vector<Job> size_sweep(const GenesProblem& problem);

}  // namespace warpscope::genes
