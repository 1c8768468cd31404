#include "workloads/genes/model/states.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/host.hpp"
#include "workloads/genes/model/clusters.hpp"
#include "workloads/genes/model/draws.hpp"
#include "workloads/genes/model/stability.hpp"
#include "workloads/genes/model/symmetry.hpp"

namespace warpscope::genes {
namespace {

Groups split_by_label(Groups groups, const std::vector<int>& labels) {
  Groups parts;
  for (Runs& runs : groups) {
    std::ranges::stable_sort(runs, {}, [&](int run) { return labels[run]; });
    for (auto begin = runs.begin(); begin != runs.end();) {
      const auto end = std::find_if(begin, runs.end(), [&](int run) { return labels[run] != labels[*begin]; });
      parts.emplace_back(std::exchange(begin, end), end);
    }
  }
  return parts;
}

// The run's weights are drawn again, which is quicker than fetching them from a GPU.
bool run_is_stable(const GenesProblem& problem, const Levels& levels, int run) {
  const Network& network = *problem.network;
  const Draws draws(problem.seed, Draws::Purpose::weights);
  const auto octaves = static_cast<float>(std::log2(problem.constants.spread));
  std::vector<float> weights = *problem.weights;
  for (int edge = 0; float& weight : weights) weight = drawn_weight(weight, octaves, draws.uniform(run, edge++));
  return is_stable({network.genes(), 1, network.first.data(), network.source.data(), weights.data(),
                    problem.basal.data(), problem.kinetics()},
                   levels.column(run));
}

// The majority decides, since a cloud may hold a few runs that only seem to have settled, as they creep past a saddle.
bool most_are_stable(const GenesProblem& problem, const Levels& levels, const Runs& sample) {
  std::size_t stable = 0;
  std::size_t unstable = 0;
  for (const int run : sample) {
    ++(run_is_stable(problem, levels, run) ? stable : unstable);
    if (2 * std::max(stable, unstable) > sample.size()) break;
  }
  return stable >= unstable;
}

std::vector<State> listed(const GenesProblem& problem, const Levels& levels, Groups groups, const RunSampler& sampler) {
  constexpr std::size_t runs_checked = 5;
  std::vector<State> states(groups.size());
  parallel_ranges(std::ssize(groups), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index) {
      const Runs sample = sampler.pick(groups[index], runs_checked);
      // A state's first run breaks ties in the list, so it is one that the order of the runs does not decide.
      std::iter_swap(groups[index].begin(), std::ranges::find(groups[index], sample.front()));
      states[index] = {std::move(groups[index]), most_are_stable(problem, levels, sample)};
    }
  });
  std::ranges::sort(states, std::greater{}, [&](const State& state) {
    return std::tuple(state.stable, state.runs.size(), sampler.rank(state.runs.front()));
  });
  return states;
}

}  // namespace

const std::vector<Basins>& StateFinder::basins() {
  // These keep the search for attractors to a fraction of a second.
  constexpr int most_circuit_edges = 8192;
  constexpr int starts_times_size = 1 << 14;
  if (basins_) return *basins_;
  std::vector<Circuit> circuits = feedback_circuits(*problem_, most_circuit_edges);
  std::vector<Basins>& all = basins_.emplace();
  int size = 0;
  for (const Circuit& circuit : circuits) size += circuit.size();
  for (Circuit& circuit : circuits)
    all.emplace_back(*problem_, std::move(circuit), std::clamp(starts_times_size / size, 32, 128));
  return all;
}

States StateFinder::find(const Levels& levels, std::span<const float> moving) {
  Runs settled;
  for (int run = 0; run < levels.runs; ++run) {
    if (moving[run] == 0) settled.push_back(run);
  }
  const std::int64_t unsettled = levels.runs - std::ssize(settled);
  if (settled.empty()) return {.unsettled = unsettled};

  const RunSampler sampler(levels);
  const double usual = problem_->usual_level();
  Groups groups{settled};
  if (problem_->runs_share_weights() || settled.size() == 1) {
    groups = split_at_gaps(levels, std::move(settled), usual);
  } else {
    for (const Basins& circuit : basins()) groups = split_by_label(std::move(groups), circuit.label(levels, settled));
    // The weights alone can also switch a part of the network on or off, and a state may need uneven weights. But
    // chance may show a valley in one mirror state and not in another, and then the basins are all that can be trusted.
    Groups clouds = split_at_valleys(levels, groups, usual, sampler);
    if (clouds != groups && respects_symmetry(*problem_, levels, clouds)) groups = std::move(clouds);
  }
  return {listed(*problem_, levels, std::move(groups), sampler), unsettled};
}

std::vector<float> typical_levels(const GenesProblem& problem, const Levels& levels, const State& state) {
  const Runs& runs = state.runs;
  std::vector<float> medians = median_levels(levels, runs);
  std::vector<float> largest(runs.size());
  std::vector<float> total(runs.size());
  for (int gene = 0; gene < levels.genes; ++gene) {
    const std::span<const float> row = levels.row(gene);
    const float scale = 1 / std::max(static_cast<float>(problem.usual_level()), medians[gene]);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const float difference = scale * std::abs(row[runs[i]] - medians[gene]);
      largest[i] = std::max(largest[i], difference);
      total[i] += difference;
    }
  }
  if (std::ranges::min(largest) <= alike_levels) return medians;

  // Runs may tie, as a state's only two do. Their levels then decide, and not their order.
  const float least = std::ranges::min(total);
  std::vector<float> nearest;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (total[i] == least) nearest = std::max(nearest, levels.column(runs[i]));
  }
  return nearest;
}

}  // namespace warpscope::genes
