#include "workloads/genes/model/levels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/host.hpp"

namespace warpscope::genes {
namespace {

double dot(const Direction& a, const Direction& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

// One Gram-Schmidt step. Returns false if `direction` lies in the span of the earlier ones, so that nothing is left.
bool make_orthonormal(Direction& direction, std::span<const Direction> earlier) {
  const double before = std::sqrt(dot(direction, direction));
  for (const Direction& other : earlier) {
    const double overlap = dot(direction, other);
    for (std::size_t gene = 0; gene < direction.size(); ++gene) direction[gene] -= overlap * other[gene];
  }
  const double length = std::sqrt(dot(direction, direction));
  if (length <= 1e-12 * before) return false;
  for (double& weight : direction) weight /= length;
  return true;
}

Direction times_covariance(const Levels& levels, std::span<const int> runs, const Direction& direction) {
  std::vector<double> positions = project_runs(levels, runs, direction);
  const double mean = std::reduce(positions.begin(), positions.end()) / static_cast<double>(positions.size());
  Direction product(direction.size());
  for (std::size_t gene = 0; gene < product.size(); ++gene) {
    const std::span<const float> row = levels.row(gene);
    for (std::size_t i = 0; i < runs.size(); ++i)
      product[gene] += (positions[i] - mean) * (row[runs[i]] - row[runs[0]]);
  }
  return product;
}

float median_of(std::span<const float> row, const Runs& runs) {
  std::vector<float> values(runs.size());
  std::ranges::transform(runs, values.begin(), [&](int run) { return row[run]; });
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return values.size() % 2 == 1 ? *middle : std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

}  // namespace

std::vector<float> Levels::column(int run) const {
  std::vector<float> levels(genes);
  for (int gene = 0; gene < genes; ++gene) levels[gene] = row(gene)[run];
  return levels;
}

std::vector<float> median_levels(const Levels& levels, const Runs& runs) {
  constexpr std::int64_t levels_a_task = 1 << 16;
  std::vector<float> medians(levels.genes);
  parallel_ranges(levels.genes, levels_a_task / std::ssize(runs) + 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t gene = begin; gene < end; ++gene) medians[gene] = median_of(levels.row(gene), runs);
  });
  return medians;
}

float largest_difference(std::span<const float> a, std::span<const float> b, double usual) {
  float largest = 0;
  for (std::size_t gene = 0; gene < a.size(); ++gene)
    largest = std::max(largest, std::abs(a[gene] - b[gene]) / std::max({static_cast<float>(usual), a[gene], b[gene]}));
  return largest;
}

std::vector<double> project_runs(const Levels& levels, std::span<const int> runs, const Direction& direction) {
  std::vector<double> positions(runs.size());
  for (std::size_t gene = 0; gene < direction.size(); ++gene) {
    const std::span<const float> row = levels.row(gene);
    for (std::size_t i = 0; direction[gene] != 0 && i < runs.size(); ++i)
      positions[i] += direction[gene] * row[runs[i]];
  }
  return positions;
}

void refine_components(const Levels& levels, std::span<const int> runs, std::span<Direction> directions, int rounds) {
  for (std::size_t index = 0; index < directions.size(); ++index) {
    Direction& direction = directions[index];
    // The first guess is irregular, since the components of a symmetric network may be orthogonal to any regular guess.
    while (std::ssize(direction) < levels.genes)
      direction.push_back(std::cos(static_cast<double>((direction.size() + index) * (direction.size() + 2))));
    make_orthonormal(direction, directions.first(index));
    for (int round = 0; round < rounds; ++round) {
      Direction next = times_covariance(levels, runs, direction);
      if (!make_orthonormal(next, directions.first(index))) break;
      direction = std::move(next);
    }
  }
}

}  // namespace warpscope::genes
