// The update and its learning rates are the usual ones of CMA-ES. A Cholesky factor stands in for the square root of
// the covariance, which saves finding its eigenvectors.

#include "workloads/genes/model/search.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace warpscope::genes {

Search::Search(const std::vector<double>& guess, int population, std::uint64_t seed)
    : size_(guess.size()),
      population_(population),
      draws_(seed, Draws::Purpose::search),
      rank_weights_(population_ / 2),
      state_(scalars + (4 + size_) * size_),
      factor_(size_ * size_),
      normals_(population_ * size_),
      steps_(normals_.size()),
      candidates_(normals_.size()) {
  for (double rank = 1; double& weight : rank_weights_) weight = std::log((population + 1) / (2 * rank++));
  const double total = std::reduce(rank_weights_.begin(), rank_weights_.end());
  for (double& weight : rank_weights_) weight /= total;
  parents_ = 1 / std::inner_product(rank_weights_.begin(), rank_weights_.end(), rank_weights_.begin(), 0.0);

  state_[cost_at] = -1;
  state_[sigma_at] = 0.8;
  std::ranges::copy(guess, part(0).begin());
  std::ranges::copy(guess, mean().begin());
  for (std::size_t i = 0; i < size_; ++i) covariance()[i * size_ + i] = 1;
}

void Search::factorise() {
  constexpr double thinnest = 1e-14;
  for (std::size_t row = 0; row < size_; ++row) {
    for (std::size_t column = 0; column <= row; ++column) {
      double rest = covariance()[row * size_ + column];
      for (std::size_t i = 0; i < column; ++i) rest -= factor_[row * size_ + i] * factor_[column * size_ + i];
      factor_[row * size_ + column] =
          row == column ? std::sqrt(std::max(rest, thinnest)) : rest / factor_[column * size_ + column];
    }
  }
}

std::span<const double> Search::propose() {
  factorise();
  for (std::size_t i = 0; i < normals_.size(); ++i) {
    const double radius = std::sqrt(-2 * std::log(double{draws_.uniform(generation(), 2 * i)}));
    normals_[i] = radius * std::cos(2 * std::numbers::pi * draws_.uniform(generation(), 2 * i + 1));
  }
  for (std::size_t first = 0; first < normals_.size(); first += size_) {
    for (std::size_t row = 0; row < size_; ++row) {
      double step = 0;
      for (std::size_t i = 0; i <= row; ++i) step += factor_[row * size_ + i] * normals_[first + i];
      steps_[first + row] = step;
      candidates_[first + row] = mean()[row] + state_[sigma_at] * step;
    }
  }
  return candidates_;
}

void Search::learn(std::span<const double> costs) {
  std::vector<std::size_t> ranking(population_);
  std::iota(ranking.begin(), ranking.end(), 0);
  std::ranges::stable_sort(ranking, {}, [&](std::size_t candidate) { return costs[candidate]; });
  if (best_cost() < 0 || costs[ranking.front()] < best_cost()) {
    state_[cost_at] = costs[ranking.front()];
    std::copy_n(&candidates_[ranking.front() * size_], size_, part(0).begin());
  }

  const auto n = static_cast<double>(size_);
  const double sigma_rate = (parents_ + 2) / (n + parents_ + 5);
  const double path_rate = (4 + parents_ / n) / (n + 4 + 2 * parents_ / n);
  const auto follow = [&](double& path, double rate, double step) {
    path = (1 - rate) * path + std::sqrt(rate * (2 - rate) * parents_) * step;
  };
  double path_squared = 0;
  for (std::size_t i = 0; i < size_; ++i) {
    double step = 0;
    double normal = 0;
    for (std::size_t rank = 0; rank < rank_weights_.size(); ++rank) {
      step += rank_weights_[rank] * steps_[ranking[rank] * size_ + i];
      normal += rank_weights_[rank] * normals_[ranking[rank] * size_ + i];
    }
    mean()[i] += state_[sigma_at] * step;
    follow(sigma_path()[i], sigma_rate, normal);
    follow(covariance_path()[i], path_rate, step);
    path_squared += sigma_path()[i] * sigma_path()[i];
  }
  const double damping = 1 + sigma_rate + 2 * std::max(0.0, std::sqrt((parents_ - 1) / (n + 1)) - 1);
  const double by_chance = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
  state_[sigma_at] *= std::exp(sigma_rate / damping * (std::sqrt(path_squared) / by_chance - 1));
  adapt_covariance(ranking);
  ++state_[generation_at];
}

void Search::adapt_covariance(std::span<const std::size_t> ranking) {
  const auto n = static_cast<double>(size_);
  const double from_path = 2 / ((n + 1.3) * (n + 1.3) + parents_);
  const double from_steps = std::min(1 - from_path, 2 * (parents_ - 2 + 1 / parents_) / ((n + 2) * (n + 2) + parents_));
  const std::span<double> matrix = covariance();
  const auto add = [&](double weight, std::span<const double> vector) {
    for (std::size_t row = 0; row < size_; ++row) {
      for (std::size_t column = 0; column <= row; ++column)
        matrix[row * size_ + column] += weight * vector[row] * vector[column];
    }
  };
  for (double& entry : matrix) entry *= 1 - from_path - from_steps;
  add(from_path, covariance_path());
  for (std::size_t rank = 0; rank < rank_weights_.size(); ++rank)
    add(from_steps * rank_weights_[rank], std::span(steps_).subspan(ranking[rank] * size_));

  // The covariance is normalised and its scale is moved into sigma. Otherwise the two could drift without bound in
  // opposite directions once the costs differ only by noise.
  double widest = 0;
  for (std::size_t i = 0; i < size_; ++i) widest = std::max(widest, matrix[i * size_ + i]);
  for (double& entry : matrix) entry /= widest;
  for (std::size_t i = 0; i < size_; ++i) covariance_path()[i] /= std::sqrt(widest);
  state_[sigma_at] = std::clamp(state_[sigma_at] * std::sqrt(widest), 1e-9, 3.0);
}

}  // namespace warpscope::genes
