// With time in units of 1/d, a small disturbance v of a steady state follows v' = (M - 1) v. M[i][j] is the gain from
// gene j to gene i: how far the level that i tends to moves with the level of j. M is only ever multiplied by vectors,
// so a network may be of any size.

#include "workloads/genes/model/stability.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "core/host.hpp"
#include "workloads/genes/model/draws.hpp"

namespace warpscope::genes {
namespace {

using Disturbance = std::vector<double>;

class Gains {
 public:
  Gains(const Model& model, std::span<const float> levels) : model_(model), slopes_(2 * levels.size()) {
    for_each_gene([&](int gene) {
      if (model.basal[gene] >= 0) find_slopes(gene, levels);
    });
  }

  // Sets `out` to M times `in` or, if `unsigned_gains` is set, to |M| times `in`.
  void multiply(const Disturbance& in, Disturbance& out, bool unsigned_gains) const {
    for_each_gene([&](int gene) {
      const double inhibition = slopes_[model_.genes + gene] * sum(model_.genes + gene, in);
      out[gene] = slopes_[gene] * sum(gene, in) + (unsigned_gains ? inhibition : -inhibition);
    });
  }

 private:
  void for_each_gene(const auto& body) const {
    constexpr int genes_a_task = 2048;
    const auto for_range = [&](std::int64_t begin, std::int64_t end) {
      for (auto gene = static_cast<int>(begin); gene < end; ++gene) body(gene);
    };
    if (model_.genes <= genes_a_task) {
      for_range(0, model_.genes);
    } else {
      parallel_ranges(model_.genes, genes_a_task, for_range);
    }
  }

  [[nodiscard]] double sum(int list, const auto& values) const {
    double total = 0;
    for (int edge = model_.first[list]; edge < model_.first[list + 1]; ++edge)
      total += double{model_.weights[edge]} * values[model_.source[edge]];
    return total;
  }

  // The sums are scaled as in Kinetics::expression(). They are kept above 0, where the slope is infinite if n < 1.
  void find_slopes(int gene, std::span<const float> levels) {
    constexpr double smallest_sum = 1e-30;
    const double n = model_.kinetics.exponent;
    const double activators = std::max(sum(gene, levels), smallest_sum);
    const double inhibitors = std::max(sum(model_.genes + gene, levels), smallest_sum);
    const double scale = 1 / std::max({1.0, activators, inhibitors});
    const double one = std::pow(scale, n);
    const double activation = std::pow(activators * scale, n);
    const double inhibition = std::pow(inhibitors * scale, n);
    const double on = activation + model_.basal[gene] * one;
    const double total = one + on + inhibition;
    const double common = n * model_.kinetics.production / model_.kinetics.decay / (total * total);
    slopes_[gene] = common * (one + inhibition) * activation / activators;
    slopes_[model_.genes + gene] = common * on * inhibition / inhibitors;
  }

  Model model_;
  std::vector<double> slopes_;  // for each list, the size of the gain from its weighted sum
};

// Scales a disturbance so that its largest entry is 1, and returns the logarithm of the size that it had.
double normalise(Disturbance& disturbance) {
  double size = 0;
  for (const double entry : disturbance) size = std::max(size, std::abs(entry));
  if (size == 0) return -HUGE_VAL;
  for (double& entry : disturbance) entry /= size;
  return std::log(size);
}

// Estimates the spectral radius of |M|, which no eigenvalue of M exceeds in size. Returns 0 as soon as that radius is
// shown to be under 1, as it is within a few rounds for most states.
double loop_gain(const Gains& gains, int genes) {
  constexpr int rounds = 24;
  Disturbance bound(genes, 1);
  Disturbance next(genes);
  double growth = 0;
  double growth_halfway = 0;
  for (int round = 1; round <= rounds; ++round) {
    gains.multiply(bound, next, true);
    std::swap(bound, next);
    growth += normalise(bound);
    if (growth < 0) return 0;
    if (2 * round == rounds) growth_halfway = growth;
  }
  return std::max(std::exp(2 * (growth - growth_halfway) / rounds), 1.0);
}

constexpr int taylor_terms = 10;

// Moves a disturbance on by `dt`, with the Taylor series of exp(M dt). Returns the logarithm of its growth.
double evolve(const Gains& gains, double dt, Disturbance& disturbance) {
  Disturbance term = disturbance;
  Disturbance next(term.size());
  for (int order = 1; order <= taylor_terms; ++order) {
    gains.multiply(term, next, false);
    for (std::size_t gene = 0; gene < term.size(); ++gene) disturbance[gene] += term[gene] = next[gene] * (dt / order);
  }
  return normalise(disturbance) - dt;
}

}  // namespace

bool is_stable(const Model& model, std::span<const float> levels) {
  const Gains gains(model, levels);
  const double gain = loop_gain(gains, model.genes);
  if (gain == 0) return true;

  // A random disturbance has a part along every eigenvector. It may grow for a while even where the state is stable, so
  // only its growth in the second half of the time counts.
  constexpr double died_away = -14;
  constexpr double surely_growing = 10;
  constexpr unsigned fewest_steps = 16;
  constexpr unsigned most_terms = 1U << 25;
  const unsigned last_step =
      std::bit_floor(std::clamp(most_terms / (model.first[2 * levels.size()] + 1U), fewest_steps, 4096U));
  const Draws draws(0, Draws::Purpose::starts);
  Disturbance disturbance(model.genes);
  for (int gene = 0; double& entry : disturbance) entry = 2 * draws.uniform(0, gene++) - 1;
  double growth = 0;
  double growth_halfway = 0;
  for (unsigned step = 1;; ++step) {
    growth += evolve(gains, 2 / gain, disturbance);
    if (growth < died_away) return true;
    if (step == last_step) return growth - growth_halfway < 1;
    if (!std::has_single_bit(step)) continue;
    if (step > fewest_steps && growth - growth_halfway > surely_growing) return false;
    growth_halfway = growth;
  }
}

}  // namespace warpscope::genes
