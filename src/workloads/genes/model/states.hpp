#pragma once

#include <span>
#include <vector>

#include "workloads/genes/model/levels.hpp"
#include "workloads/genes/model/problem.hpp"

namespace warpscope::genes {

// The distinct steady states of some runs.
struct States {
  std::vector<std::vector<int>> runs;  // of each state, the commonest first
  std::int64_t unsettled = 0;
};

// `moving` is not 0 for each run that has not settled.
States find_states(const GenesProblem& problem, const Levels& levels, std::span<const float> moving);

double median_level(const Levels& levels, std::span<const int> runs, int gene);

}  // namespace warpscope::genes
