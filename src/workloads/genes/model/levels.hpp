#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace warpscope::genes {

// The levels of some genes in some runs, on the host.
struct Levels {
  int genes = 0;
  int runs = 0;
  std::vector<float> values;  // a row for each gene, and a column for each run

  Levels() = default;
  Levels(int gene_count, int run_count)
      : genes(gene_count), runs(run_count), values(static_cast<std::size_t>(gene_count) * run_count) {}

  [[nodiscard]] std::span<const float> row(std::size_t gene) const {
    return std::span(values).subspan(gene * runs, runs);
  }
  [[nodiscard]] std::span<float> row(std::size_t gene) { return std::span(values).subspan(gene * runs, runs); }
  [[nodiscard]] std::vector<float> column(int run) const;
};

using Runs = std::vector<int>;  // the numbers of some runs

std::vector<float> median_levels(const Levels& levels, const Runs& runs);

// The largest difference of any gene, as a share of its level or of `usual` if that is higher.
float largest_difference(std::span<const float> a, std::span<const float> b, double usual);
constexpr float alike_levels = 0.05F;  // levels that differ by less count as those of one state

using Direction = std::vector<double>;  // a weight for each gene

// Returns the dot product of `direction` with the levels of each of these runs.
std::vector<double> project_runs(const Levels& levels, std::span<const int> runs, const Direction& direction);

// Moves the directions towards the first principal components of these runs, by `rounds` rounds of power iteration. An
// empty direction starts from a fixed guess. Passing in the previous frame's directions keeps their signs, and keeps
// their order when the variances are alike.
void refine_components(const Levels& levels, std::span<const int> runs, std::span<Direction> directions, int rounds);

}  // namespace warpscope::genes
