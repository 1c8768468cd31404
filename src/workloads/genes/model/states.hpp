#pragma once

#include <span>
#include <vector>

#include "workloads/genes/model/levels.hpp"
#include "workloads/genes/model/problem.hpp"

namespace warpscope::genes {

// The distinct steady states of some runs.
struct States {
  std::vector<std::vector<int>> runs;  // the runs in each state, the commonest state first
  std::int64_t unsettled = 0;
};

// Groups the settled runs into states. moving[run] is non-zero for a run that has not settled.
States find_states(const GenesProblem& problem, const Levels& levels, std::span<const float> moving);

double median_level(const Levels& levels, std::span<const int> runs, int gene);

}  // namespace warpscope::genes
