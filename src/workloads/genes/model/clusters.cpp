#include "workloads/genes/model/clusters.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "core/disjoint_sets.hpp"
#include "core/host.hpp"
#include "core/random.hpp"

namespace warpscope::genes {
namespace {

// Splits the runs at the gaps in the levels of the first gene that has any. Returns no groups if no gene has a gap.
Groups split_at_first_gaps(const Levels& levels, Runs& runs, double usual) {
  constexpr double widest_gap = 0.01;
  for (int gene = 0; runs.size() > 1 && gene < levels.genes; ++gene) {
    const auto level = [row = levels.row(gene)](int run) { return double{row[run]}; };
    const auto apart = [&](int low, int high) {
      return level(high) - level(low) > widest_gap * std::max(usual, level(high));
    };
    if (const auto [lowest, highest] = std::ranges::minmax(runs, {}, level); !apart(lowest, highest)) continue;
    std::ranges::sort(runs, {}, level);
    Groups groups;
    for (const int run : runs) {
      if (groups.empty() || apart(groups.back().back(), run)) groups.emplace_back();
      groups.back().push_back(run);
    }
    if (groups.size() > 1) return groups;
  }
  return {};
}

constexpr int histogram_bins = 24;
using Histogram = std::array<double, histogram_bins>;

// Looks for a range of bins that is under a tenth as high as the peaks on both sides of it, and returns the middle of
// the most significant one. Since significance is required, a small ensemble may miss a state, but does not invent one.
// The middle is the centroid of the missing runs, which noise moves far less than it moves the lowest bin.
std::optional<double> clearest_valley(const Histogram& counts) {
  Histogram peak_above{};
  std::inclusive_scan(counts.rbegin(), counts.rend(), peak_above.rbegin(), std::ranges::max);
  std::optional<double> middle;
  double clearest = 3.5;  // standard deviations
  double peak_below = 0;
  for (int begin = 1; begin < histogram_bins; ++begin) {
    peak_below = std::max(peak_below, counts[begin - 1]);
    double runs = 0;
    double moment = 0;
    for (int end = begin + 1; end < histogram_bins; ++end) {
      runs += counts[end - 1];
      moment += counts[end - 1] * (end - 0.5);
      const double allowed = 0.1 * std::min(peak_below, peak_above[end]) * (end - begin);
      if (allowed - runs <= clearest * std::sqrt(allowed)) continue;
      clearest = (allowed - runs) / std::sqrt(allowed);
      middle = std::clamp<double>((allowed * (begin + end) / 2 - moment) / (allowed - runs), begin, end);
    }
  }
  return middle;
}

// Returns the runs on each side of the valley, or no groups if there is none.
Groups split_at_valley(const Levels& levels, const Runs& runs, double usual, const RunSampler& sampler) {
  constexpr std::size_t fewest_runs = 12;
  constexpr std::size_t enough_for_a_direction = 4096;
  if (runs.size() < fewest_runs) return {};
  std::array<Direction, 1> component;
  refine_components(levels, sampler.pick(runs, enough_for_a_direction), component, 12);
  const std::vector<double> positions = project_runs(levels, runs, component.front());
  const auto [low, high] = std::ranges::minmax(positions);
  const double bins_a_unit = histogram_bins / std::max(high - low, 0.5 * usual);
  const auto place = [&, middle = (low + high) / 2](double position) {
    return (position - middle) * bins_a_unit + 0.5 * histogram_bins;
  };
  Histogram counts{};
  for (const double position : positions)
    ++counts[std::clamp(static_cast<int>(place(position)), 0, histogram_bins - 1)];

  const std::optional<double> valley = clearest_valley(counts);
  if (!valley) return {};
  Groups sides(2);
  for (std::size_t i = 0; i < runs.size(); ++i) sides[place(positions[i]) < *valley ? 0 : 1].push_back(runs[i]);
  return sides;
}

// Joins each group from `first_new` on to all the groups that have the same medians, within 5%.
Groups join_alike(const Levels& levels, Groups groups, std::size_t first_new, double usual) {
  std::vector<std::vector<float>> medians(groups.size());
  std::ranges::transform(groups, medians.begin(), [&](const Runs& runs) { return median_levels(levels, runs); });
  DisjointSets sets(static_cast<int>(groups.size()));
  for (auto index = static_cast<int>(first_new); index < std::ssize(groups); ++index) {
    for (int other = 0; other < index; ++other) {
      if (largest_difference(medians[index], medians[other], usual) < alike_levels) sets.join(index, other);
    }
  }
  for (int index = 0; index < std::ssize(groups); ++index) {
    const int root = sets.root_of(index);
    if (root != index) std::ranges::copy(std::exchange(groups[index], {}), std::back_inserter(groups[root]));
  }
  std::erase(groups, Runs{});
  return groups;
}

}  // namespace

RunSampler::RunSampler(const Levels& levels) : hashes_(levels.runs) {
  parallel_ranges(levels.runs, 1 << 14, [&](std::int64_t begin, std::int64_t end) {
    for (int gene = 0; gene < levels.genes; ++gene) {
      const std::span<const float> row = levels.row(gene);
      for (std::int64_t run = begin; run < end; ++run)
        hashes_[run] = scramble(hashes_[run] + std::bit_cast<std::uint32_t>(row[run]));
    }
  });
}

Runs RunSampler::pick(const Runs& runs, std::size_t count) const {
  Runs sample(std::min(count, runs.size()));
  std::ranges::partial_sort_copy(runs, sample, [&](int a, int b) { return rank(a) < rank(b); });
  return sample;
}

Groups split_at_gaps(const Levels& levels, Runs runs, double usual) {
  Groups points;
  Groups open;
  if (!runs.empty()) open.push_back(std::move(runs));
  while (!open.empty()) {
    Runs group = std::move(open.back());
    open.pop_back();
    Groups parts = split_at_first_gaps(levels, group, usual);
    if (parts.empty()) points.push_back(std::move(group));
    std::ranges::move(parts, std::back_inserter(open));
  }
  return points;
}

Groups split_at_valleys(const Levels& levels, Groups groups, double usual, const RunSampler& sampler) {
  Groups clouds;
  std::optional<std::size_t> never_split;
  while (!groups.empty()) {
    std::vector<Groups> sides(groups.size());
    parallel_ranges(std::ssize(groups), 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t index = begin; index < end; ++index)
        sides[index] = split_at_valley(levels, groups[index], usual, sampler);
    });
    Groups next;
    for (std::size_t index = 0; index < groups.size(); ++index) {
      if (sides[index].empty()) clouds.push_back(std::move(groups[index]));
      std::ranges::move(sides[index], std::back_inserter(next));
    }
    if (!never_split && !next.empty()) never_split = clouds.size();
    groups = std::move(next);
  }
  if (!never_split) return clouds;
  return join_alike(levels, std::move(clouds), *never_split, usual);
}

}  // namespace warpscope::genes
