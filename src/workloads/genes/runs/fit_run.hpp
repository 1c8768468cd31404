#pragma once

#include "workloads/genes/model/search.hpp"
#include "workloads/genes/runs/ensemble_run.hpp"

namespace warpscope::genes {

// Fits the weights to measured time courses. One step is one generation of the search: an ensemble, with a run for each
// candidate solution and experiment, is integrated through the measured times. The search works on the logarithms of
// the unknowns.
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
  [[nodiscard]] std::vector<KernelArray> arrays() const override { return ensemble_->arrays(); }

  void start_search();

  [[nodiscard]] const GenesProblem& problem() const { return ensemble_->problem(); }
  [[nodiscard]] const Fit& fit() const { return problem().fit.value(); }  // NOLINT(bugprone-unchecked-optional-access)
  // The best solution's root mean square difference from the measured levels. Negative before the first generation.
  [[nodiscard]] double residual() const { return search_.best_cost(); }
  [[nodiscard]] std::vector<double> best_weights() const;
  // Returns a new ensemble that holds the best solution at time 0, with a run for each experiment.
  [[nodiscard]] std::unique_ptr<EnsembleRun> best_ensemble() const;

  // The latest generation's levels, in the run's memory, indexed by time point, gene, experiment and candidate. Null
  // before the first generation.
  [[nodiscard]] const float* courses() const { return leader_ < 0 ? nullptr : courses_.data<float>(); }
  // The levels of the latest generation's best candidate, indexed by time point, gene and experiment.
  [[nodiscard]] std::vector<float> leading_courses() const;

 private:
  void begin_generation();
  void record_time_point();
  void end_generation();
  [[nodiscard]] std::span<const double> values(std::size_t field) const;

  std::unique_ptr<EnsembleRun> ensemble_;
  Context& context_;
  Search search_;
  std::vector<double> first_residuals_;
  std::int64_t step_ = 0;
  bool under_way_ = false;
  int leader_ = -1;  // the best candidate of the latest generation

  std::span<const double> candidates_;
  std::vector<float> weights_;
  std::vector<float> starts_;
  Memory courses_;
  Memory next_courses_;
  std::vector<float> courses_on_host_;
};

// Returns the ensemble that `maker` makes or, for a fit, a FitRun that drives that ensemble.
std::unique_ptr<Run> start_with(EnsembleRun::Maker maker, std::shared_ptr<const Problem> problem, const Values& knobs,
                                Context& context);

}  // namespace warpscope::genes
