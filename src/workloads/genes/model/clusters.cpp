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

struct Interval {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

// Joins the intervals that have no gap between them, and returns them in order.
std::vector<Interval> joined(std::vector<Interval> intervals, double usual) {
  constexpr double widest_gap = 0.01;
  std::ranges::sort(intervals, {}, &Interval::low);
  std::vector<Interval> result;
  for (const Interval& next : intervals) {
    if (result.empty() || next.low - result.back().high > widest_gap * std::max(usual, next.low))
      result.push_back(next);
    result.back().high = std::max(result.back().high, next.high);
  }
  return result;
}

// The intervals that this rank's levels of one gene fill.
std::vector<Interval> own_intervals(std::span<const float> row, const Runs& runs, double usual) {
  if (runs.empty()) return {};
  const auto point = [&](int run) { return Interval{row[run], row[run]}; };
  const auto [lowest, highest] = std::ranges::minmax(runs, {}, [&](int run) { return row[run]; });
  if (std::vector<Interval> ends = joined({point(lowest), point(highest)}, usual); ends.size() == 1) return ends;
  std::vector<Interval> points(runs.size());
  std::ranges::transform(runs, points.begin(), point);
  return joined(std::move(points), usual);
}

// Splits the runs at the gaps in the levels of the first gene that has any. Returns no groups if no gene has a gap.
Groups split_at_first_gaps(const Levels& levels, const Runs& runs, double usual) {
  if (count_of(levels, runs) <= 1) return {};
  for (int gene = 0; gene < levels.genes; ++gene) {
    const std::span<const float> row = levels.row(gene);
    const std::vector<Interval> intervals = joined(levels.team->gather(own_intervals(row, runs, usual)), usual);
    if (intervals.size() == 1) continue;
    Groups groups(intervals.size());
    for (const int run : runs)
      groups[std::ranges::lower_bound(intervals, double{row[run]}, {}, &Interval::high) - intervals.begin()].push_back(
          run);
    return groups;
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

// A group's runs along its first principal component.
class Projection {
 public:
  Projection() = default;
  Projection(const Levels& levels, const Runs& runs, const Levels& sample) {
    Runs all(sample.runs);
    std::iota(all.begin(), all.end(), 0);
    std::array<Direction, 1> component;
    refine_components(sample, all, component, 12);
    positions_ = project_runs(levels, runs, component.front());
  }

  // Collective. Returns the runs on each side of the valley, or no groups if there is none.
  [[nodiscard]] Groups split_at_valley(const Runs& runs, double usual, Team& team) const {
    std::vector<double> ends;
    if (!positions_.empty()) ends = {std::ranges::min(positions_), std::ranges::max(positions_)};
    const auto [low, high] = std::ranges::minmax(team.gather(ends));
    const double bins_a_unit = histogram_bins / std::max(high - low, 0.5 * usual);
    const auto place = [&, middle = (low + high) / 2](double position) {
      return (position - middle) * bins_a_unit + 0.5 * histogram_bins;
    };
    std::array<std::int64_t, histogram_bins> counts{};
    for (const double position : positions_)
      ++counts[std::clamp(static_cast<int>(place(position)), 0, histogram_bins - 1)];
    team.add_up(counts);
    Histogram histogram{};
    std::ranges::copy(counts, histogram.begin());

    const std::optional<double> valley = clearest_valley(histogram);
    if (!valley) return {};
    Groups sides(2);
    for (std::size_t i = 0; i < runs.size(); ++i) sides[place(positions_[i]) < *valley ? 0 : 1].push_back(runs[i]);
    return sides;
  }

 private:
  std::vector<double> positions_;
};

// Returns the two sides of each group that has a valley.
std::vector<Groups> sides_of(const Levels& levels, const Groups& groups, double usual, const RunSampler& sampler) {
  constexpr std::int64_t fewest_runs = 12;
  constexpr std::size_t enough_for_a_direction = 4096;
  const std::vector<std::int64_t> counts = counts_of(levels, groups);
  std::vector<Groups> sides(groups.size());
  // Samples are gathered for a few groups at a time, to bound the memory, and the threads then share those groups.
  constexpr std::size_t groups_together = 32;
  for (std::size_t first = 0; first < groups.size(); first += groups_together) {
    std::vector<Levels> samples(std::min(groups_together, groups.size() - first));
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (counts[first + i] >= fewest_runs) samples[i] = sampler.pick(groups[first + i], enough_for_a_direction).levels;
    }
    std::vector<Projection> projections(samples.size());
    parallel_ranges(std::ssize(samples), 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) {
        if (samples[i].runs > 0) projections[i] = {levels, groups[first + i], samples[i]};
      }
    });
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (samples[i].runs > 0)
        sides[first + i] = projections[i].split_at_valley(groups[first + i], usual, *levels.team);
    }
  }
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
    if (root != index) std::ranges::copy(groups[index], std::back_inserter(groups[root]));
  }
  Groups roots;
  for (int index = 0; index < std::ssize(groups); ++index) {
    if (sets.root_of(index) == index) roots.push_back(std::move(groups[index]));
  }
  return roots;
}

}  // namespace

RunSampler::RunSampler(const Levels& levels) : levels_(&levels), hashes_(levels.runs) {
  parallel_ranges(levels.runs, 1 << 14, [&](std::int64_t begin, std::int64_t end) {
    for (int gene = 0; gene < levels.genes; ++gene) {
      const std::span<const float> row = levels.row(gene);
      for (std::int64_t run = begin; run < end; ++run)
        hashes_[run] = scramble(hashes_[run] + std::bit_cast<std::uint32_t>(row[run]));
    }
  });
}

PickedRuns RunSampler::pick(const Runs& runs, std::size_t count) const {
  struct Key {
    std::uint64_t hash;
    std::int64_t number;
    auto operator<=>(const Key&) const = default;
  };
  const Levels& levels = *levels_;
  const auto key_of = [&](int run) { return Key{hashes_[run], levels.first_run + run}; };
  std::vector<Key> own(runs.size());
  std::ranges::transform(runs, own.begin(), key_of);
  const auto keep_lowest = [count](std::vector<Key>& keys) {
    if (keys.size() <= count) return;
    std::ranges::nth_element(keys, keys.begin() + static_cast<std::ptrdiff_t>(count));
    keys.resize(count);
  };
  keep_lowest(own);
  std::vector<Key> keys = levels.team->gather(std::move(own));
  keep_lowest(keys);

  // The columns arrive in the order of the runs' numbers, and go to their places in the order of the hashes.
  std::ranges::sort(keys, {}, &Key::number);
  std::vector<float> columns;
  for (const Key& key : keys) {
    if (const std::int64_t run = key.number - levels.first_run; run >= 0 && run < levels.runs)
      std::ranges::copy(levels.column(static_cast<int>(run)), std::back_inserter(columns));
  }
  columns = levels.team->gather(std::move(columns));
  std::vector<std::size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return keys[index]; });

  PickedRuns picked{Levels(levels.genes, static_cast<int>(keys.size())), {}, keys[order.front()].hash};
  for (const std::size_t index : order) {
    for (int gene = 0; gene < levels.genes; ++gene)
      picked.levels.row(gene)[picked.numbers.size()] = columns[index * levels.genes + gene];
    picked.numbers.push_back(static_cast<int>(keys[index].number));
  }
  return picked;
}

std::vector<std::int64_t> counts_of(const Levels& levels, const Groups& groups) {
  std::vector<std::int64_t> counts(groups.size());
  std::ranges::transform(groups, counts.begin(), [](const Runs& runs) { return std::ssize(runs); });
  levels.team->add_up(counts);
  return counts;
}

Groups split_at_gaps(const Levels& levels, Runs runs, double usual) {
  Groups points;
  Groups open;
  if (count_of(levels, runs) > 0) open.push_back(std::move(runs));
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
    std::vector<Groups> sides = sides_of(levels, groups, usual, sampler);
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
