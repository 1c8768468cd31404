// The reference: the equations written straight from their definition, and integrated one run after another, in double
// precision, by Dormand and Prince's method of order 5(4).
//
// It shares neither its arithmetic nor its method with the other implementations, and its tolerance is far tighter.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "workloads/genes/impl/implementations.hpp"

namespace warpscope::genes {
namespace {

using ExactLevels = std::vector<double>;

constexpr double tolerance = 1e-9;
constexpr int stages = 7;
// The Butcher tableau. Its last row also holds the weights of the fifth-order result.
constexpr double tableau[stages][stages] = {{},
                                            {1. / 5},
                                            {3. / 40, 9. / 40},
                                            {44. / 45, -56. / 15, 32. / 9},
                                            {19372. / 6561, -25360. / 2187, 64448. / 6561, -212. / 729},
                                            {9017. / 3168, -355. / 33, 46732. / 5247, 49. / 176, -5103. / 18656},
                                            {35. / 384, 0, 500. / 1113, 125. / 192, -2187. / 6784, 11. / 84}};
constexpr double fourth_order[stages] = {5179. / 57600,    0,           7571. / 16695, 393. / 640,
                                         -92097. / 339200, 187. / 2100, 1. / 40};

class ReferenceRun final : public EnsembleRun {
 public:
  ReferenceRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : EnsembleRun(std::move(problem), knobs, context, Where::host) {}

 private:
  // A call goes on with one run's step. That can take many seconds for a large network, so it may return after any
  // stage.
  Slice work(std::int64_t /*steps*/, std::int64_t /*max_items*/) override {
    constexpr std::int64_t terms_a_call = 1 << 16;
    const Model model = this->model();
    if (items_done() == 0) begin_run(model, 0);
    if (problem().activation_only) {
      for (int gene = 0; gene < model.genes; ++gene)
        second_field()[model.at(gene, run_)] = static_cast<float>(std::pow(sum(model, gene, run_, x_), constants().n));
      left_ = 0;
    }
    for (std::int64_t terms = 0; left_ > 0 && terms < terms_a_call; terms += model.genes + problem().network->edges())
      take_stage(model);

    const double runs_done = run_ + 1 - (left_ - dt_ * std::max(stage_ - 1, 0) / (stages - 1)) / duration();
    const std::int64_t items = std::max<std::int64_t>(std::llround(runs_done * model.genes) - items_done(), 1);
    if (left_ > 0) return {items, 0};
    for (int gene = 0; !problem().activation_only && gene < model.genes; ++gene)
      next_levels()[model.at(gene, run_)] = static_cast<float>(std::max(x_[gene], 0.0));
    if (run_ + 1 == model.runs) return {items, 1};
    begin_run(model, run_ + 1);
    return {items, 0};
  }

  void begin_run(const Model& model, int run) {
    run_ = run;
    x_.resize(model.genes);
    for (int gene = 0; gene < model.genes; ++gene) x_[gene] = levels()[model.at(gene, run)];
    left_ = duration();
    stage_ = 0;
  }

  [[nodiscard]] double duration() const { return problem().activation_only ? 1 : problem().duration_of(step()); }
  [[nodiscard]] const Constants& constants() const { return problem().constants; }

  static double sum(const Model& model, int list, int run, const ExactLevels& x) {
    double total = 0;
    for (int edge = model.first[list]; edge < model.first[list + 1]; ++edge)
      total += model.weights[model.at(edge, run)] * x[model.source[edge]];
    return std::max(total, 0.0);
  }

  // `Real` is double, or long double if that overflows. A long double holds any power that the input limits allow.
  template <class Real>
  static Real expression(Real activators, Real inhibitors, Real basal, Real n) {
    const Real on = std::pow(activators, n) + basal;
    return on / (1 + on + std::pow(inhibitors, n));
  }

  void find_rates(const Model& model, int run, const ExactLevels& x, ExactLevels& rates) const {
    const auto& [r, d, n, e, k, spread] = constants();
    const double usual_basal = std::pow(e.value_or(Constants::usual_e), n);
    rates.resize(x.size());
    for (int gene = 0; gene < model.genes; ++gene) {
      const double activators = sum(model, gene, run, x);
      const double inhibitors = sum(model, model.genes + gene, run, x);
      const double basal = !e && model.first[gene] == model.first[gene + 1] ? 1 : usual_basal;
      double share = expression(activators, inhibitors, basal, n);
      if (std::isnan(share)) share = static_cast<double>(expression<long double>(activators, inhibitors, basal, n));
      rates[gene] = r * share - d * x[gene];
    }
    for (const GeneLevel& hold : problem().holds) rates[hold.gene] = 0;
  }

  // Evaluates the rates once. After a substep's last stage, it accepts the substep or rejects it.
  void take_stage(const Model& model) {
    float& proposed_dt = controllers()[run_].proposed_dt;
    dt_ = std::min<double>(proposed_dt, left_);
    trial_ = x_;
    for (int earlier = 0; earlier < stage_; ++earlier) {
      for (int gene = 0; gene < model.genes; ++gene)
        trial_[gene] += dt_ * tableau[stage_][earlier] * rates_[earlier][gene];
    }
    find_rates(model, run_, trial_, rates_[stage_]);
    if (++stage_ < stages) return;

    stage_ = 1;  // the next substep's first rates are known already
    const double error = error_of_trial();
    if (error > 1 || dt_ == proposed_dt) {
      proposed_dt =
          static_cast<float>(std::min(dt_ * std::clamp(0.9 * std::pow(error, -0.2), 0.2, 5.0), 2 / constants().d));
    }
    if (error > 1) return;
    left_ -= dt_;
    x_ = trial_;
    rates_.front() = rates_.back();
  }

  // The substep's error, divided by the tolerance.
  [[nodiscard]] double error_of_trial() const {
    const double usual = problem().usual_level();
    double worst = 0;
    for (std::size_t gene = 0; gene < x_.size(); ++gene) {
      double lower = x_[gene];
      for (int stage = 0; stage < stages; ++stage) lower += dt_ * fourth_order[stage] * rates_[stage][gene];
      worst = std::max(worst, std::abs(trial_[gene] - lower) / (tolerance * (usual + std::abs(x_[gene]))));
    }
    return worst;
  }

  [[nodiscard]] Decomposition decompose() const override {
    return undivided(problem().shape(), "one thread takes the runs in turn");
  }

  int run_ = 0;
  double left_ = 0;  // the time that this run has yet to cover in the present step
  double dt_ = 0;    // the size of the substep under way
  int stage_ = 0;    // the next stage of that substep
  ExactLevels x_;
  ExactLevels trial_;
  std::array<ExactLevels, stages> rates_;
};

}  // namespace

Implementation reference_implementation() {
  return {.name = "reference",
          .technique = "The equations as they stand, in double, by another method",
          .sources = {"src/workloads/genes/impl/reference.cpp"},
          .memory_bytes =
              [](const Problem& problem) {
                return EnsembleRun::memory_bytes(problem) + (stages + 2.0) * sizeof(double) * as_genes(problem).genes();
              },
          .start = started<make<ReferenceRun>>};
}

}  // namespace warpscope::genes
