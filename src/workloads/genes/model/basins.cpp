#include "workloads/genes/model/basins.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/host.hpp"
#include "core/vector_clones.hpp"
#include "workloads/genes/model/clusters.hpp"
#include "workloads/genes/model/draws.hpp"
#include "workloads/genes/model/stability.hpp"

namespace warpscope::genes {
namespace {

using Attractors = std::vector<Basins::Point>;

// How a flow ends, if not at a known attractor.
constexpr int at_rest = -1;
constexpr int never_at_rest = -2;

// Lets a model flow from many starts, one in each vector lane. Only where they end matters, so Euler's method will do.
class Flow {
 public:
  Flow(const Model& model, const Attractors& attractors, float usual)
      : model_(model), attractors_(&attractors), usual_(usual), levels_(model.genes), rates_(model.genes) {
    for (const Basins::Point& one : attractors) {
      for (const Basins::Point& other : attractors) {
        if (&one != &other) reach_ = std::min(reach_, largest_difference(one, other, usual) / 3);
      }
    }
  }

  // Moves each of these runs to where its flow ends, and sets fates[run]: an attractor, at_rest or never_at_rest.
  void follow(Levels& levels, std::span<const int> runs, std::span<int> fates) {
    draws_ = Draws(0, Draws::Purpose::search).from_row(levels.first_run);
    std::array<Lane, lanes> work{};
    for (bool busy = true; busy;) {
      busy = false;
      for (int lane = 0; lane < lanes; ++lane) {
        Lane& each = work.at(lane);
        if (each.run >= 0 && ends(lane, each, fates[each.run])) {
          for (int gene = 0; gene < model_.genes; ++gene) levels.row(gene)[each.run] = levels_[gene][lane];
          each = {};
        }
        if (each.run < 0 && !runs.empty()) {
          each.run = runs.front();
          runs = runs.subspan(1);
          for (int gene = 0; gene < model_.genes; ++gene) levels_[gene][lane] = levels.row(gene)[each.run];
        }
        busy |= each.run >= 0;
      }
      for (int step = 0; busy && step < steps_a_round; ++step) take_step();
    }
  }

 private:
  static constexpr int lanes = 32;
  static constexpr int steps_a_round = 4;
  using Vector = std::array<float, lanes>;

  struct Lane {
    int run = -1;
    int rounds = 0;
    bool nudged = false;
  };

  // In decay times. A gene's gain is at most n, and this keeps the method stable at that gain.
  [[nodiscard]] float dt() const { return 1 / std::max(5.0F, model_.kinetics.exponent + 1); }

  [[nodiscard, gnu::always_inline]] Vector sum(int list) const {
    Vector total{};
    for (int edge = model_.first[list]; edge < model_.first[list + 1]; ++edge) {
      const Vector& source = levels_[model_.source[edge]];
      for (int lane = 0; lane < lanes; ++lane) total[lane] += model_.weights[edge] * source[lane];
    }
    return total;
  }

  [[gnu::always_inline]] void find_rates(const Kinetics kinetics) {
    for (int gene = 0; gene < model_.genes; ++gene) {
      const float basal = model_.basal[gene];
      if (basal < 0) continue;
      const Vector activators = sum(gene);
      const Vector inhibitors = sum(model_.genes + gene);
      Vector rates = levels_[gene];
      for (int lane = 0; lane < lanes; ++lane)
        rates[lane] =
            kinetics.production * kinetics.expression(activators[lane], inhibitors[lane], basal) - rates[lane];
      rates_[gene] = rates;
    }
  }

  FOR_EACH_VECTOR_WIDTH void take_step() {
    const Kinetics& kinetics = model_.kinetics;
    const float full_level = kinetics.production / kinetics.decay;
    // The usual exponent is spelled out, so that the compiler simplifies its powers.
    if (kinetics.whole_exponent == 4) {
      find_rates({full_level, 1, 4, 4});
    } else {
      find_rates({full_level, 1, kinetics.exponent, kinetics.whole_exponent});
    }
    const float step = dt();
    for (int gene = 0; gene < model_.genes; ++gene) {
      const Vector rates = rates_[gene];
      for (int lane = 0; lane < lanes; ++lane) levels_[gene][lane] += step * rates[lane];
    }
  }

  [[nodiscard]] bool has_reached(int lane, const Basins::Point& attractor) const {
    for (int gene = 0; gene < model_.genes; ++gene) {
      if (std::abs(levels_[gene][lane] - attractor[gene]) > reach_ * std::max(usual_, attractor[gene])) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_at_rest(int lane) const {
    constexpr float slowest = 1e-5F;
    for (int gene = 0; gene < model_.genes; ++gene) {
      if (std::abs(rates_[gene][lane]) > slowest * std::max(usual_, levels_[gene][lane])) return false;
    }
    return true;
  }

  // Mirror genes with exactly equal levels come to rest on the border between their states. A nudge picks a side.
  void nudge(int lane, int run) {
    for (int gene = 0; gene < model_.genes; ++gene) {
      float& level = levels_[gene][lane];
      if (model_.basal[gene] >= 0) level += 1e-3F * std::max(usual_, level) * draws_.uniform(run, gene);
    }
  }

  bool ends(int lane, Lane& work, int& fate) {
    constexpr float longest_time = 80;
    const auto reached = std::ranges::find_if(*attractors_, [&](const auto& each) { return has_reached(lane, each); });
    if (reached != attractors_->end()) {
      fate = static_cast<int>(reached - attractors_->begin());
      return true;
    }
    fate = is_at_rest(lane) ? at_rest : never_at_rest;
    if (fate == at_rest && std::exchange(work.nudged, true)) return true;
    if (fate == at_rest) nudge(lane, work.run);
    return static_cast<float>(++work.rounds * steps_a_round) * dt() > longest_time;
  }

  Model model_;
  const Attractors* attractors_;
  float usual_;
  float reach_ = 0.1F;  // a flow that comes this near an attractor, in every gene, has arrived
  Draws draws_{0, Draws::Purpose::search};
  std::vector<Vector> levels_;
  std::vector<Vector> rates_;
};

// Lets the runs flow, and returns their fates. The stable points at which some come to rest are added to `attractors`.
std::vector<int> flow_to_attractors(const Model& model, float usual, Levels& levels, const Runs& runs,
                                    Attractors& attractors) {
  std::vector<int> fates(levels.runs, never_at_rest);
  parallel_ranges(std::ssize(runs), 512, [&](std::int64_t begin, std::int64_t end) {
    Flow(model, attractors, usual).follow(levels, std::span(runs).subspan(begin, end - begin), fates);
  });
  Runs resting;
  std::ranges::copy_if(runs, std::back_inserter(resting), [&](int run) { return fates[run] == at_rest; });
  for (const Runs& group : split_at_gaps(levels, std::move(resting), usual)) {
    Basins::Point point = first_column(levels, group);
    if (!is_stable(model, point)) continue;
    for (const int run : group) fates[run] = static_cast<int>(attractors.size());
    attractors.push_back(std::move(point));
  }
  return fates;
}

// Some starts have nearly all genes off, since uniform starts would hardly ever reach a state of that kind.
Levels trial_levels(const GenesProblem& problem, const Circuit& circuit, int count) {
  const Draws levels(0, Draws::Purpose::starts);
  const Draws switches(1, Draws::Purpose::starts);
  Levels starts(static_cast<int>(circuit.genes.size()), count);
  for (int gene = 0; gene < starts.genes; ++gene) {
    const auto hold = std::ranges::find(problem.holds, circuit.genes[gene], &GeneLevel::gene);
    for (int start = 0; start < count; ++start) {
      const bool on = switches.uniform(start, gene) < 1.5 * start / count;
      const double drawn = on ? problem.constants.full_level() * levels.uniform(start, gene) : 0;
      starts.row(gene)[start] = static_cast<float>(hold == problem.holds.end() ? drawn : hold->level);
    }
  }
  return starts;
}

// Returns the distinct sets of weights to try, the most typical first.
std::vector<std::vector<float>> model_weights(const Circuit& circuit, double spread) {
  constexpr std::array places{0.5, 0.85, 0.15};  // on the logarithmic scale from 1 to `spread`
  std::vector<std::vector<float>> models;
  for (std::size_t index = 0; index < places.size() * places.size(); ++index) {
    const double activation = std::pow(spread, places.at(index % places.size()));
    const double inhibition = std::pow(spread, places.at((index + index / places.size()) % places.size()));
    std::vector<float> weights = circuit.weights;
    for (int edge = 0; float& weight : weights) {
      const double factor = edge++ < circuit.first[circuit.genes.size()] ? activation : inhibition;
      if (weight < 0) weight *= static_cast<float>(-factor);
    }
    if (std::ranges::count(models, weights) == 0) models.push_back(std::move(weights));
  }
  return models;
}

}  // namespace

Basins::Basins(const GenesProblem& problem, Circuit circuit, int trial_starts)
    : circuit_(std::move(circuit)), usual_level_(static_cast<float>(problem.usual_level())) {
  const std::vector<std::vector<float>> models = model_weights(circuit_, problem.constants.spread);
  if (models.size() == 1) return;
  Runs runs(trial_starts);
  std::iota(runs.begin(), runs.end(), 0);
  std::vector<Attractors> found(models.size());
  parallel_ranges(std::ssize(models), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index) {
      Levels starts = trial_levels(problem, circuit_, trial_starts);
      flow_to_attractors(circuit_.model(models[index]), usual_level_, starts, runs, found[index]);
    }
  });
  const auto richest = std::ranges::max_element(found, {}, &Attractors::size);
  weights_ = models[richest - found.begin()];
  attractors_ = std::move(*richest);
}

std::vector<int> Basins::label(const Levels& levels, const Runs& runs) const {
  std::vector<int> labels(levels.runs);
  const bool draws_weights = !weights_.empty();
  if (draws_weights && attractors_.size() < 2) return labels;
  Levels own(static_cast<int>(circuit_.genes.size()), levels.runs);
  own.team = levels.team;
  own.first_run = levels.first_run;
  parallel_ranges(own.genes, (1 << 16) / (own.runs + 1) + 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t gene = begin; gene < end; ++gene)
      std::ranges::copy(levels.row(circuit_.genes[gene]), own.row(gene).begin());
  });

  if (!draws_weights) {
    for (int label = 0; const Runs& group : split_at_gaps(own, runs, usual_level_)) {
      for (const int run : group) labels[run] = label;
      ++label;
    }
    return labels;
  }
  // The runs may find attractors that the trial starts missed.
  Attractors attractors = attractors_;
  labels = flow_to_attractors(circuit_.model(weights_), usual_level_, own, runs, attractors);
  for (const int run : runs) {
    if (labels[run] >= 0) continue;
    const auto distance = [&, end = own.column(run)](const Point& each) {
      return largest_difference(end, each, usual_level_);
    };
    labels[run] = static_cast<int>(std::ranges::min_element(attractors, {}, distance) - attractors.begin());
  }
  return labels;
}

}  // namespace warpscope::genes
