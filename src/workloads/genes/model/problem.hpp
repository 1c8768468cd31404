#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/model/run.hpp"
#include "workloads/genes/model/courses.hpp"
#include "workloads/genes/model/model.hpp"
#include "workloads/genes/model/network.hpp"

namespace warpscope::genes {

constexpr double highest_level = 1e6;

// The constants that --set gives, named as in docs/genes.md: production r, decay d, Hill exponent n, leak e, and k, a
// weight for every edge.
struct Constants {
  static constexpr double usual_e = 0.3;

  double r = 1;
  double d = 1;
  double n = 4;
  std::optional<double> e;
  std::optional<double> k;
  double spread = 10;  // weights are drawn from 1 to this

  [[nodiscard]] double full_level() const { return r / d; }
};

struct GeneLevel {
  int gene = 0;
  double level = 0;
};

// The settings of a fit, which estimates the weights from measured time courses. Each candidate solution of a
// generation is run once for each experiment.
struct Fit {
  static constexpr double lightest = 1e-4;  // the range that the search keeps to
  static constexpr double heaviest = 1e4;

  std::shared_ptr<const Courses> courses;
  int population = 0;
  // Each gene's starting level, for each experiment in turn. A negative start was not measured, and is estimated along
  // with the weights.
  std::vector<double> starts;
  int unknowns = 0;  // the weights, and the starts that were not measured

  [[nodiscard]] int experiments() const { return static_cast<int>(courses->experiments.size()); }
  [[nodiscard]] int time_points() const { return static_cast<int>(courses->times.size()); }
};

struct GenesProblem : Problem {
  std::shared_ptr<const Network> network;
  Constants constants;
  std::vector<GeneLevel> starts;
  std::vector<GeneLevel> holds;
  int runs = 1;
  // A problem may be a piece of a larger ensemble. These are the number there of its first run, and the runs outside
  // it.
  int first_run = 0;
  int other_runs = 0;
  bool has_spare_run = false;  // its last run is computed, and not saved
  std::uint64_t seed = 0;
  bool activation_only = false;
  double interval = 0;
  std::optional<double> end_time;
  std::optional<Fit> fit;

  // Each edge's weight. A negative entry means that each run draws the weight: the entry's magnitude times a random
  // factor from 1 to `spread`.
  std::shared_ptr<const std::vector<float>> weights;
  std::vector<float> basal;  // each gene's e^n, or -1 if it is held
  std::vector<int> watched;  // the genes that the window's panels show

  // Roughly how often the whole ensemble evaluates a gene or an edge. Infinite if that is not known.
  [[nodiscard]] double terms_to_evaluate() const;
  [[nodiscard]] GenesProblem piece(int first, int count) const;
  // An implementation chooses its method by this, so that a piece gives what the whole would.
  [[nodiscard]] int ensemble_runs() const { return runs + other_runs; }
  [[nodiscard]] int saved_runs() const { return has_spare_run ? runs - 1 : runs; }
  [[nodiscard]] int genes() const { return network->genes(); }
  [[nodiscard]] std::int64_t items() const { return std::int64_t{genes()} * runs; }
  // The size of the field of levels: a row for each gene and a column for each run, or a single row if there is one
  // run.
  [[nodiscard]] Size shape() const { return runs == 1 ? Size{genes(), 1} : Size{runs, genes()}; }
  [[nodiscard]] bool runs_share_weights() const;

  [[nodiscard]] double time_at(std::int64_t step) const;
  [[nodiscard]] double duration_of(std::int64_t step) const;
  [[nodiscard]] Kinetics kinetics() const;
  [[nodiscard]] SubstepLimits substep_limits(std::int64_t step) const;
  // The scale of a typical level: r/d, but at most 1. A difference is judged relative to this, or to the level itself
  // if that is higher.
  [[nodiscard]] double usual_level() const;
};

inline const GenesProblem& as_genes(const Problem& problem) { return static_cast<const GenesProblem&>(problem); }

}  // namespace warpscope::genes
