#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace warpscope::genes {

// The levels of some genes in some runs, on the host.
struct Levels {
  int genes = 0;
  int runs = 0;
  std::vector<float> values;  // a row a gene

  Levels() = default;
  Levels(int gene_count, int run_count)
      : genes(gene_count), runs(run_count), values(static_cast<std::size_t>(gene_count) * run_count) {}

  [[nodiscard]] std::span<const float> row(std::size_t gene) const {
    return std::span(values).subspan(gene * runs, runs);
  }
};

using Direction = std::vector<double>;  // a weight for each gene

// Each of these runs' places along a direction.
std::vector<double> places_along(const Levels& levels, std::span<const int> runs, const Direction& direction);

// Turns the directions towards the runs' first principal components, by so many rounds of power iteration. One that is
// empty starts anew. Going on from earlier ones keeps their signs, and their order where the variances are alike.
void refine_components(const Levels& levels, std::span<const int> runs, std::span<Direction> directions, int rounds);

}  // namespace warpscope::genes
