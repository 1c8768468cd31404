#include "workloads/genes/runs/fit_run.hpp"

#include <algorithm>
#include <cmath>

namespace warpscope::genes {
namespace {

double within_range(double logarithm) {
  return std::clamp(logarithm, std::log(Fit::lightest), std::log(Fit::heaviest));
}

// The first guess has the network's weights or, for those that would be drawn, the geometric middle of their range. An
// unknown start is guessed at a quarter of r/d.
Search new_search(const GenesProblem& problem, const Fit& fit) {
  std::vector<double> guess;
  for (const double weight : *problem.weights)
    guess.push_back(within_range(std::log(weight >= 0 ? weight : -weight * std::sqrt(problem.constants.spread))));
  guess.resize(fit.unknowns, std::log(0.25));
  return {guess, fit.population, problem.seed};
}

// Converts candidate solutions into the weights and starts of the runs that test them. A run's number is experiment ×
// population + candidate.
void decode_candidates(const GenesProblem& problem, const Fit& fit, std::span<const double> candidates,
                       std::span<float> weights, std::span<float> starts) {
  const std::size_t population = candidates.size() / fit.unknowns;
  const std::size_t runs = population * fit.experiments();
  const std::size_t genes = problem.genes();
  const double* unknown = candidates.data();
  for (std::size_t candidate = 0; candidate < population; ++candidate) {
    for (std::size_t edge = 0; edge < problem.weights->size(); ++edge) {
      const auto weight = static_cast<float>(std::exp(within_range(*unknown++)));
      for (std::size_t run = candidate; run < runs; run += population) weights[edge * runs + run] = weight;
    }
    for (std::size_t i = 0; i < fit.starts.size(); ++i) {
      double start = fit.starts[i];
      if (start < 0) start = problem.constants.full_level() * std::exp(std::min(*unknown++, 2.0));
      starts[i % genes * runs + i / genes * population + candidate] = static_cast<float>(start);
    }
  }
}

}  // namespace

std::unique_ptr<Run> start_with(EnsembleRun::Maker maker, std::shared_ptr<const Problem> problem, const Values& knobs,
                                Context& context) {
  std::unique_ptr<EnsembleRun> ensemble = maker(std::move(problem), knobs, context);
  ensemble->maker = maker;
  if (!ensemble->problem().fit) return ensemble;
  return std::make_unique<FitRun>(std::move(ensemble), context);
}

FitRun::FitRun(std::unique_ptr<EnsembleRun> ensemble, Context& context)
    : ensemble_(std::move(ensemble)),
      context_(context),
      search_(new_search(problem(), fit())),
      first_residuals_(fit().population),
      weights_(problem().weights->size() * problem().runs),
      starts_(problem().items()),
      courses_(where(), problem().items() * fit().time_points() * std::int64_t{sizeof(float)}),
      next_courses_(where(), courses_.bytes()),
      courses_on_host_(problem().items() * fit().time_points()) {}

void FitRun::start_search() {
  search_ = new_search(problem(), fit());
  std::ranges::fill(first_residuals_, 0);
  under_way_ = false;
  leader_ = -1;
}

Progress FitRun::advance(std::int64_t target, std::int64_t max_items) {
  Progress progress;
  while (step_ < target && progress.items < std::max<std::int64_t>(max_items, 1) && !progress.waiting) {
    if (!under_way_) begin_generation();
    const std::int64_t time_point = ensemble_->step() + 1;
    const Progress slice =
        ensemble_->advance(time_point, std::max(max_items - progress.items, std::min(max_items, problem().items())));
    progress = {progress.items + slice.items, slice.waiting};
    if (ensemble_->step() < time_point) continue;
    record_time_point();
    if (time_point + 1 == fit().time_points()) end_generation();
  }
  return progress;
}

void FitRun::begin_generation() {
  candidates_ = search_.propose();
  decode_candidates(problem(), fit(), candidates_, weights_, starts_);
  ensemble_->restart_with(weights_, starts_);
  record_time_point();
  under_way_ = true;
}

void FitRun::record_time_point() {
  const std::int64_t items = problem().items();
  context_.copy(where(), next_courses_.data<float>() + ensemble_->step() * items, ensemble_->levels(),
                items * std::int64_t{sizeof(float)});
}

void FitRun::end_generation() {
  std::swap(courses_, next_courses_);
  context_.copy(where(), courses_on_host_.data(), courses_.data(), courses_.bytes());
  context_.finish(where());
  const std::vector<Observation>& observations = fit().courses->observations;
  std::vector<double> residuals(fit().population);
  for (const Observation& each : observations) {
    const std::int64_t row = std::int64_t{each.time_point} * problem().genes() + each.gene;
    const float* level = &courses_on_host_[(row * fit().experiments() + each.experiment) * residuals.size()];
    for (double& sum : residuals) {
      const double difference = *level++ - each.level;
      sum += difference * difference;
    }
  }
  for (const double* unknown = candidates_.data(); double& residual : residuals) {
    // An unknown is clamped to its range, so the cost is flat beyond it. A small penalty leads the search back.
    double beyond = 0;
    for (int i = 0; i < fit().unknowns; ++i, ++unknown) beyond += std::abs(*unknown - within_range(*unknown));
    residual = std::sqrt(residual / static_cast<double>(observations.size())) * (1 + 1e-3 * beyond);
  }
  if (search_.generation() == 0) first_residuals_ = residuals;
  leader_ = static_cast<int>(std::ranges::min_element(residuals) - residuals.begin());
  search_.learn(residuals);
  under_way_ = false;
  ++step_;
}

void FitRun::set_step(std::int64_t step) {
  step_ = step;
  under_way_ = false;
}

std::span<const double> FitRun::values(std::size_t field) const {
  return field == 0 ? std::span(first_residuals_) : search_.state();
}

Region FitRun::bounds(std::size_t field) const { return {0, 0, std::ssize(values(field)), 1}; }

Band FitRun::read(std::size_t field, const Region& region, Scratch& scratch) const {
  const std::span bytes = std::as_bytes(values(field).subspan(region.x, region.width));
  return context_.bring({Where::host, ElementType::f64(), region, bytes.data(), std::ssize(bytes)}, where(), scratch);
}

void FitRun::write(std::size_t field, const Band& band) {
  const std::span<double> all = field == 0 ? std::span(first_residuals_) : search_.state();
  const std::span bytes = std::as_writable_bytes(all.subspan(band.region.x, band.region.width));
  context_.copy({Where::host, ElementType::f64(), band.region, bytes.data(), std::ssize(bytes)}, band);
  under_way_ = false;
}

// What the search has learnt under other settings would mislead it, so a change of settings starts it again.
bool FitRun::retune(std::shared_ptr<const Problem> next, const Values& knobs) {
  const bool changed = next->settings != problem().settings;
  if (!ensemble_->retune(std::move(next), knobs)) return false;
  under_way_ = false;
  if (changed) start_search();
  return true;
}

std::vector<double> FitRun::best_weights() const {
  std::vector<double> weights;
  for (const double logarithm : search_.best().first(problem().weights->size()))
    weights.push_back(std::exp(within_range(logarithm)));
  return weights;
}

std::unique_ptr<EnsembleRun> FitRun::best_ensemble() const {
  const std::vector<double> best = best_weights();
  GenesProblem fitted = problem();
  fitted.runs = fit().experiments();
  fitted.weights = std::make_shared<const std::vector<float>>(best.begin(), best.end());
  std::vector<float> weights(best.size() * fitted.runs);
  std::vector<float> starts(fitted.items());
  decode_candidates(fitted, fit(), search_.best(), weights, starts);
  std::unique_ptr<EnsembleRun> ensemble = ensemble_->start_another(fitted);
  ensemble->restart_with(weights, starts);
  context_.finish(where());
  return ensemble;
}

std::vector<float> FitRun::leading_courses() const {
  std::vector<float> levels;
  for (std::size_t i = leader_; leader_ >= 0 && i < courses_on_host_.size(); i += fit().population)
    levels.push_back(courses_on_host_[i]);
  return levels;
}

}  // namespace warpscope::genes
