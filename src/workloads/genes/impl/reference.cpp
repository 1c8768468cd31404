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

class ReferenceRun final : public FusedRun {
 public:
  ReferenceRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : FusedRun(std::move(problem), knobs, context, Where::host) {}

 private:
  void integrate(const Integration& integration) override {
    const Model& model = integration.model;
    ExactLevels x(model.genes);
    for (int run = integration.first_run; run < integration.end_run; ++run) {
      for (int gene = 0; gene < model.genes; ++gene) x[gene] = integration.in[model.at(gene, run)];
      for (int gene = 0; problem().activation_only && gene < model.genes; ++gene) {
        second_field()[model.at(gene, run)] = static_cast<float>(std::pow(sum(model, gene, run, x), constants().n));
      }
      for (int step = 0; !problem().activation_only && step < integration.steps; ++step) {
        advance_run(model, run, x, integration.controllers[run].proposed_dt);
        for (int gene = 0; gene < model.genes; ++gene)
          x[gene] = integration.out[model.at(gene, run)] = static_cast<float>(std::max(x[gene], 0.0));
      }
    }
  }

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

  // Attempts a substep of size `dt`. Leaves the result in `trial_`, and returns its error divided by the tolerance.
  double try_substep(const Model& model, int run, const ExactLevels& x, double dt) {
    for (int stage = 1; stage < stages; ++stage) {
      trial_ = x;
      for (int earlier = 0; earlier < stage; ++earlier) {
        for (int gene = 0; gene < model.genes; ++gene)
          trial_[gene] += dt * tableau[stage][earlier] * rates_[earlier][gene];
      }
      find_rates(model, run, trial_, rates_[stage]);
    }
    const double usual = problem().usual_level();
    double worst = 0;
    for (int gene = 0; gene < model.genes; ++gene) {
      double lower = x[gene];
      for (int stage = 0; stage < stages; ++stage) lower += dt * fourth_order[stage] * rates_[stage][gene];
      worst = std::max(worst, std::abs(trial_[gene] - lower) / (tolerance * (usual + std::abs(x[gene]))));
    }
    return worst;
  }

  void advance_run(const Model& model, int run, ExactLevels& x, float& proposed_dt) {
    find_rates(model, run, x, rates_.front());
    for (double left = problem().duration_of(step()); left > 0;) {
      const double dt = std::min<double>(proposed_dt, left);
      const double error = try_substep(model, run, x, dt);
      if (error > 1 || dt == proposed_dt) {
        proposed_dt =
            static_cast<float>(std::min(dt * std::clamp(0.9 * std::pow(error, -0.2), 0.2, 5.0), 2 / constants().d));
      }
      if (error > 1) continue;
      left -= dt;
      x = trial_;
      rates_.front() = rates_.back();
    }
  }

  [[nodiscard]] Decomposition decompose() const override {
    return undivided(problem().shape(), "one thread takes the runs in turn");
  }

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
                return FusedRun::memory_bytes(problem) + (stages + 2.0) * sizeof(double) * as_genes(problem).genes();
              },
          .start = started<make<ReferenceRun>>};
}

}  // namespace warpscope::genes
