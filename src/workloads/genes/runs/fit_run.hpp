#pragma once

#include "workloads/genes/model/search.hpp"
#include "workloads/genes/runs/ensemble_run.hpp"

namespace warpscope::genes {

// A search for the weights. One step is one generation: an ensemble, with a run for each candidate and experiment, is
// taken through the measured times. The unknowns are logarithms.
class FitRun final : public Run {
 public:
  FitRun(std::unique_ptr<EnsembleRun> ensemble, Context& context);

  [[nodiscard]] Where where() const override { return ensemble_->where(); }
  Progress advance(std::int64_t target, std::int64_t max_items) override;
  [[nodiscard]] std::int64_t step() const override { return step_; }
  void set_step(std::int64_t step) override;
  [[nodiscard]] Region bounds(std::size_t field) const override;
  [[nodiscard]] Band read(std::size_t field, const Region& region, Scratch& scratch) const override;
  void write(std::size_t field, const Band& band) override;
  bool retune(std::shared_ptr<const Problem> next, const Values& knobs) override;
  [[nodiscard]] Decomposition decomposition() const override { return ensemble_->decomposition(); }
  [[nodiscard]] Cost cost() const override;

  void start_search();

  [[nodiscard]] const GenesProblem& problem() const { return ensemble_->problem(); }
  [[nodiscard]] const Fit& fit() const { return problem().fit.value(); }  // NOLINT(bugprone-unchecked-optional-access)
  // The root of the mean squared difference from the measurements. Negative before the first generation.
  [[nodiscard]] double residual() const { return search_.best_cost(); }
  [[nodiscard]] std::vector<double> best_weights() const;
  // The best candidate at its first moment, with a run for each experiment.
  [[nodiscard]] std::unique_ptr<EnsembleRun> best_ensemble() const;

  // The latest generation's levels on the run's side, by moment, gene, experiment and candidate. Null before the first.
  [[nodiscard]] const float* courses() const { return leader_ < 0 ? nullptr : courses_.data<float>(); }
  // Those of its best candidate, by moment, gene and experiment.
  [[nodiscard]] std::vector<float> leading_courses() const;

 private:
  void begin_generation();
  void keep_moment();
  void end_generation();
  [[nodiscard]] std::span<const double> values(std::size_t field) const;

  std::unique_ptr<EnsembleRun> ensemble_;
  Context& context_;
  Search search_;
  std::vector<double> first_residuals_;
  std::int64_t step_ = 0;
  bool under_way_ = false;
  int leader_ = -1;

  std::span<const double> candidates_;
  std::vector<float> weights_;
  std::vector<float> starts_;
  Memory courses_;
  Memory next_courses_;
  std::vector<float> courses_on_host_;
};

// The ensemble that `maker` makes, or for a fit, a search that drives it.
std::unique_ptr<Run> start_with(EnsembleRun::Maker maker, std::shared_ptr<const Problem> problem, const Values& knobs,
                                Context& context);

}  // namespace warpscope::genes
