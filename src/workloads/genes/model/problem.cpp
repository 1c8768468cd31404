#include "workloads/genes/model/problem.hpp"

#include <algorithm>
#include <cmath>

namespace warpscope::genes {

bool GenesProblem::runs_share_weights() const {
  return constants.spread == 1 || std::ranges::none_of(*weights, [](float weight) { return weight < 0; });
}

// The last step may be shorter, so that it ends at the time that was asked for. The window can take full steps beyond
// it.
double GenesProblem::time_at(std::int64_t step) const {
  if (fit) return fit->courses->times.at(step);
  if (!end_time || !last_step || step < *last_step) return static_cast<double>(step) * interval;
  return *end_time + static_cast<double>(step - *last_step) * interval;
}

double GenesProblem::duration_of(std::int64_t step) const {
  return fit || step + 1 == last_step ? time_at(step + 1) - time_at(step) : interval;
}

Kinetics GenesProblem::kinetics() const {
  const bool whole = constants.n == std::round(constants.n) && constants.n < 8;
  return {static_cast<float>(constants.r), static_cast<float>(constants.d), static_cast<float>(constants.n),
          whole ? static_cast<int>(constants.n) : 0};
}

SubstepLimits GenesProblem::substep_limits(std::int64_t step) const {
  return {static_cast<float>(duration_of(step)), static_cast<float>(2 / constants.d),
          static_cast<float>(0.1 * usual_level())};
}

double GenesProblem::usual_level() const { return std::clamp(constants.full_level(), 1e-9, 1.0); }

GenesProblem GenesProblem::piece(int first, int count) const {
  GenesProblem result = *this;
  result.first_run = first;
  result.runs = count;
  result.other_runs = ensemble_runs() - count;
  result.items_per_step = static_cast<double>(result.items());
  result.fields.resize(1);
  return result;
}

double GenesProblem::terms_to_evaluate() const {
  constexpr double evaluations_a_decay_time = 60;
  if (fit || !last_step) return HUGE_VAL;
  const double evaluations_a_step = std::max<double>(stage_count, evaluations_a_decay_time * interval * constants.d);
  return evaluations_a_step * static_cast<double>(*last_step) * ensemble_runs() * (genes() + network->edges());
}

}  // namespace warpscope::genes
