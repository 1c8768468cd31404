#pragma once

#include <span>
#include <vector>

#include "workloads/genes/model/circuits.hpp"
#include "workloads/genes/model/levels.hpp"

namespace warpscope::genes {

// Tells which state of a circuit each run is in.
//
// Runs with drawn weights settle in clouds that touch, so their levels show no borders. The borders come from a model
// circuit instead, whose drawn weights all lie at one place in their range. Started from a run's levels, the model
// flows to one of its attractors, and that is the run's state. The model has every symmetry that the network has, and
// it does not depend on the runs.
class Basins {
 public:
  // Tries weak, middling and strong activation and inhibition, each from `trial_starts` starts, and keeps the model
  // that has the most attractors.
  Basins(const GenesProblem& problem, Circuit circuit, int trial_starts);

  // Returns a number for each run of `levels`. Those of `runs` that are in the same state have the same number.
  [[nodiscard]] std::vector<int> label(const Levels& levels, const Runs& runs) const;

  using Point = std::vector<float>;  // a level for each gene of the circuit

 private:
  Circuit circuit_;
  float usual_level_;
  std::vector<float> weights_;  // of the model
  std::vector<Point> attractors_;
};

}  // namespace warpscope::genes
