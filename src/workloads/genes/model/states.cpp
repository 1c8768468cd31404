#include "workloads/genes/model/states.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/statistics.hpp"

namespace warpscope::genes {
namespace {

using Runs = std::vector<int>;
using Groups = std::vector<Runs>;

// Runs with the same weights settle on the same few points. This splits them at the gaps in the levels of the first
// gene that has any. Returns no groups if no gene has a gap.
Groups split_at_gaps(const Levels& levels, Runs runs, double usual) {
  constexpr double widest_gap = 0.01;
  for (int gene = 0; gene < levels.genes; ++gene) {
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

// Looks in a histogram for a range of bins that is under a tenth as high as the peaks on both sides of it, and returns
// the lowest point of the most significant such range. Since significance is required, a small ensemble may miss a
// state, but does not invent one.
std::optional<double> deepest_valley(const std::vector<double>& positions, double narrowest) {
  constexpr int bins = 24;
  const auto [low, high] = std::ranges::minmax(positions);
  const double width = std::max(high - low, narrowest) / bins;
  std::array<double, bins> counts{};
  for (const double position : positions) ++counts.at(std::min(static_cast<int>((position - low) / width), bins - 1));

  std::optional<double> valley;
  double clearest = 2.5;  // standard deviations
  for (auto* begin = counts.begin() + 1; begin != counts.end(); ++begin) {
    for (auto* end = begin + 1; end != counts.end(); ++end) {
      const double peak = std::min(*std::max_element(counts.begin(), begin), *std::max_element(end, counts.end()));
      const double allowed = 0.1 * peak * static_cast<double>(end - begin);
      const double clarity = allowed > 0 ? (allowed - std::reduce(begin, end)) / std::sqrt(allowed) : 0;
      if (clarity <= clearest) continue;
      clearest = clarity;
      valley = low + (static_cast<double>(std::min_element(begin, end) - counts.begin()) + 0.5) * width;
    }
  }
  return valley;
}

// Runs with different weights settle in clouds. This splits them in two at a valley of their density along the first
// principal component. Returns no groups if there is no valley.
Groups split_at_valley(const Levels& levels, const Runs& runs, double usual) {
  constexpr std::size_t enough_for_a_direction = 2048;
  std::array<Direction, 1> component;
  refine_components(levels, std::span(runs).first(std::min(runs.size(), enough_for_a_direction)), component, 12);
  const std::vector<double> positions = project_runs(levels, runs, component.front());
  const auto valley = deepest_valley(positions, 0.5 * usual);
  if (!valley) return {};
  Groups groups(2);
  for (std::size_t i = 0; i < runs.size(); ++i) groups[positions[i] < *valley ? 0 : 1].push_back(runs[i]);
  return groups;
}

}  // namespace

States find_states(const GenesProblem& problem, const Levels& levels, std::span<const float> moving) {
  Groups open(1);
  for (int run = 0; run < levels.runs; ++run) {
    if (moving[run] == 0) open.front().push_back(run);
  }
  States states{.unsettled = levels.runs - std::ssize(open.front())};
  if (open.front().empty()) return states;

  const bool points = problem.runs_share_weights();
  while (!open.empty()) {
    Runs runs = std::move(open.back());
    open.pop_back();
    Groups parts = points ? split_at_gaps(levels, runs, problem.usual_level())
                          : split_at_valley(levels, runs, problem.usual_level());
    if (parts.empty()) states.runs.push_back(std::move(runs));
    std::ranges::move(parts, std::back_inserter(open));
  }
  std::ranges::stable_sort(states.runs, std::greater{}, &Runs::size);
  return states;
}

double median_level(const Levels& levels, std::span<const int> runs, int gene) {
  std::vector<double> samples;
  samples.reserve(runs.size());
  for (const int run : runs) samples.push_back(levels.row(gene)[run]);
  return median(samples);
}

}  // namespace warpscope::genes
