#pragma once

#include <optional>
#include <span>
#include <vector>

#include "workloads/genes/model/basins.hpp"
#include "workloads/genes/model/levels.hpp"
#include "workloads/genes/model/problem.hpp"

namespace warpscope::genes {

struct State {
  Runs runs;  // this rank's
  bool stable = true;
  std::int64_t count = 0;  // of the whole team's runs
};

// The distinct steady states of some runs.
struct States {
  std::vector<State> list;  // the stable ones first, and of each kind the commonest first
  std::int64_t unsettled = 0;
};

// Finds the states of a problem's runs. It keeps what it learns about the network, so the window can ask it for every
// picture. The problem must outlive it.
class StateFinder {
 public:
  explicit StateFinder(const GenesProblem& problem) : problem_(&problem) {}

  // `levels` has every gene of the problem's first runs. moving[run] is non-zero for a run that has not settled.
  States find(const Levels& levels, std::span<const float> moving);

 private:
  const std::vector<Basins>& basins();

  const GenesProblem* problem_;
  std::optional<std::vector<Basins>> basins_;  // one for each circuit
};

// The levels that stand for a state: its runs' medians if some run is near them, or else those of the nearest run.
std::vector<float> typical_levels(const GenesProblem& problem, const Levels& levels, const State& state);

}  // namespace warpscope::genes
