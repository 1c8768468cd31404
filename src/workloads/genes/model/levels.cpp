#include "workloads/genes/model/levels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/host.hpp"
#include "core/host_memory.hpp"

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
  std::ranges::transform(runs, values.begin(), [&](int run) { return std::abs(row[run]); });  // no -0
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return values.size() % 2 == 1 ? *middle : std::midpoint(*std::max_element(values.begin(), middle), *middle);
}

// Finds the two middle values of some genes across a team, four bits at a time from the top. A level is not negative,
// so levels have the order of their bits.
class MiddleSearch {
 public:
  MiddleSearch(std::int64_t genes, std::int64_t runs) : targets_(2 * genes) {
    for (std::size_t i = 0; i < targets_.size(); ++i)
      targets_[i].place = (runs - 1 + static_cast<std::int64_t>(i % 2)) / 2;
  }

  void find_digit(const Levels& levels, const Runs& runs, std::int64_t first_gene, int shift) {
    std::vector<std::int64_t> counts(targets_.size() * digits);
    parallel_ranges(
        std::ssize(targets_), (1 << 16) / (std::ssize(runs) + 1) + 1, [&](std::int64_t begin, std::int64_t end) {
          for (std::int64_t i = begin; i < end; ++i) {
            const std::span<const float> row = levels.row(first_gene + i / 2);
            for (const int run : runs) {
              const std::uint32_t rest = (std::bit_cast<std::uint32_t>(std::abs(row[run])) ^ targets_[i].bits) >> shift;
              if (rest < digits) ++counts[i * digits + rest];
            }
          }
        });
    levels.team->add_up(counts);
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      std::uint32_t digit = 0;
      while (targets_[i].place >= counts[i * digits + digit]) targets_[i].place -= counts[i * digits + digit++];
      targets_[i].bits |= digit << shift;
    }
  }

  [[nodiscard]] float median(std::int64_t gene) const {
    return std::midpoint(std::bit_cast<float>(targets_[2 * gene].bits),
                         std::bit_cast<float>(targets_[2 * gene + 1].bits));
  }

 private:
  static constexpr std::uint32_t digits = 16;

  struct Target {
    std::uint32_t bits = 0;  // those found so far
    std::int64_t place = 0;  // among the levels that begin with them
  };
  std::vector<Target> targets_;
};

std::vector<float> medians_across_team(const Levels& levels, const Runs& runs) {
  constexpr std::int64_t genes_together = 4096;
  const std::int64_t count = count_of(levels, runs);
  std::vector<float> medians;
  for (std::int64_t first = 0; first < levels.genes; first += genes_together) {
    const std::int64_t genes = std::min(genes_together, levels.genes - first);
    MiddleSearch search(genes, count);
    for (int shift = 28; shift >= 0; shift -= 4) search.find_digit(levels, runs, first, shift);
    for (std::int64_t gene = 0; gene < genes; ++gene) medians.push_back(search.median(gene));
  }
  return medians;
}

}  // namespace

Levels::Levels(int gene_count, int run_count) : genes(gene_count), runs(run_count) {
  const std::size_t count = static_cast<std::size_t>(genes) * runs;
  values.reserve(count);
  prefer_huge_pages(values.data(), count * sizeof(float));
  values.resize(count);
}

std::vector<float> Levels::column(int run) const {
  std::vector<float> levels(genes);
  for (int gene = 0; gene < genes; ++gene) levels[gene] = row(gene)[run];
  return levels;
}

std::int64_t count_of(const Levels& levels, const Runs& runs) { return levels.team->total(std::ssize(runs)); }

std::vector<float> first_column(const Levels& levels, const Runs& runs) {
  std::vector<float> columns =
      levels.team->gather(runs.empty() ? std::vector<float>() : levels.column(std::ranges::min(runs)));
  columns.resize(levels.genes);
  return columns;
}

std::vector<float> median_levels(const Levels& levels, const Runs& runs) {
  if (levels.team->size() > 1) return medians_across_team(levels, runs);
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
