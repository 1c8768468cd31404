#pragma once

#include <span>
#include <vector>

#include "workloads/genes/model/draws.hpp"

namespace warpscope::genes {

// Minimises a function by CMA-ES, the evolution strategy that learns the covariance of its good steps. It suits a fit,
// because weights that can compensate for each other give the cost long, narrow valleys.
class Search {
 public:
  Search(const std::vector<double>& guess, int population, std::uint64_t seed);

  // Returns this generation's candidate solutions, end to end in one array.
  [[nodiscard]] std::span<const double> propose();
  // Takes the cost of each candidate, and moves to the next generation.
  void learn(std::span<const double> costs);

  [[nodiscard]] std::int64_t generation() const { return static_cast<std::int64_t>(state_[generation_at]); }
  // The best solution so far. Before the first generation it is the guess, and best_cost() is negative.
  [[nodiscard]] std::span<const double> best() const { return std::span(state_).subspan(scalars, size_); }
  [[nodiscard]] double best_cost() const { return state_[cost_at]; }

  // Everything that the search carries from one generation to the next, as one array.
  [[nodiscard]] std::span<const double> state() const { return state_; }
  [[nodiscard]] std::span<double> state() { return state_; }

 private:
  // The state holds these three scalars, then the best solution, the mean, the two evolution paths, and the covariance.
  static constexpr std::size_t generation_at = 0;
  static constexpr std::size_t cost_at = 1;
  static constexpr std::size_t sigma_at = 2;
  static constexpr std::size_t scalars = 3;
  std::span<double> part(std::size_t index) { return std::span(state_).subspan(scalars + index * size_); }
  std::span<double> mean() { return part(1); }
  std::span<double> sigma_path() { return part(2); }
  std::span<double> covariance_path() { return part(3); }
  std::span<double> covariance() { return part(4); }

  void factorise();
  void adapt_covariance(std::span<const std::size_t> ranking);

  std::size_t size_;
  std::size_t population_;
  Draws draws_;
  std::vector<double> rank_weights_;  // the recombination weights of the better half of a generation
  double parents_;                    // the effective number of parents, usually written mu_eff
  std::vector<double> state_;

  std::vector<double> factor_;   // the Cholesky factor of the covariance
  std::vector<double> normals_;  // a standard normal vector for each candidate
  std::vector<double> steps_;    // each of those vectors multiplied by the factor
  std::vector<double> candidates_;
};

}  // namespace warpscope::genes
