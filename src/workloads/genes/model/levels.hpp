#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/spread/team.hpp"

namespace warpscope::genes {

// The levels of some genes in some runs, on the host.
//
// If an ensemble is spread over a team, each rank has the Levels of its own share, and lists only its own runs of any
// group. The functions that find states are then collective, and give what they would for the whole in one process.
struct Levels {
  int genes = 0;
  int runs = 0;
  std::vector<float> values;  // a row for each gene, and a column for each run
  Team* team = &alone();
  int first_run = 0;  // the number that column 0 has in the whole ensemble

  Levels() = default;
  Levels(int gene_count, int run_count);

  [[nodiscard]] std::span<const float> row(std::size_t gene) const {
    return std::span(values).subspan(gene * runs, runs);
  }
  [[nodiscard]] std::span<float> row(std::size_t gene) { return std::span(values).subspan(gene * runs, runs); }
  [[nodiscard]] std::vector<float> column(int run) const;
};

using Runs = std::vector<int>;  // the numbers of some runs

// These three are collective.
std::int64_t count_of(const Levels& levels, const Runs& runs);
std::vector<float> first_column(const Levels& levels, const Runs& runs);  // of the run with the lowest number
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
