#include "workloads/genes/model/states.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "core/host.hpp"
#include "workloads/genes/model/clusters.hpp"
#include "workloads/genes/model/draws.hpp"
#include "workloads/genes/model/stability.hpp"
#include "workloads/genes/model/symmetry.hpp"

namespace warpscope::genes {
namespace {

Groups split_by_label(const Groups& groups, const std::vector<int>& labels, Team& team) {
  Groups parts;
  for (const Runs& runs : groups) {
    std::map<int, Runs> labelled;
    for (const int run : runs) labelled[labels[run]].push_back(run);
    std::vector<int> own;
    own.reserve(labelled.size());
    for (const auto& [label, part] : labelled) own.push_back(label);
    for (const int label : team.gather(std::move(own))) labelled.try_emplace(label);
    for (auto& [label, part] : labelled) parts.push_back(std::move(part));
  }
  return parts;
}

// The run's weights are drawn again, which is quicker than fetching them from a GPU.
bool run_is_stable(const GenesProblem& problem, int run, const std::vector<float>& levels) {
  const Network& network = *problem.network;
  const Draws draws(problem.seed, Draws::Purpose::weights);
  const auto octaves = static_cast<float>(std::log2(problem.constants.spread));
  std::vector<float> weights = *problem.weights;
  for (int edge = 0; float& weight : weights) weight = drawn_weight(weight, octaves, draws.uniform(run, edge++));
  return is_stable({network.genes(), 1, network.first.data(), network.source.data(), weights.data(),
                    problem.basal.data(), problem.kinetics()},
                   levels);
}

// The majority decides, since a cloud may hold a few runs that only seem to have settled, as they creep past a saddle.
bool most_are_stable(const GenesProblem& problem, const PickedRuns& sample) {
  int stable = 0;
  int unstable = 0;
  for (int i = 0; 2 * std::max(stable, unstable) <= sample.levels.runs && i < sample.levels.runs; ++i)
    ++(run_is_stable(problem, sample.numbers[i], sample.levels.column(i)) ? stable : unstable);
  return stable >= unstable;
}

std::vector<State> listed(const GenesProblem& problem, const Levels& levels, Groups groups, const RunSampler& sampler) {
  constexpr std::size_t runs_checked = 5;
  const std::vector<std::int64_t> counts = counts_of(levels, groups);
  std::vector<PickedRuns> samples;
  for (const Runs& runs : groups) samples.push_back(sampler.pick(runs, runs_checked));
  // A hash breaks ties in the list, since the order of the runs does not decide it.
  std::vector<std::pair<State, std::uint64_t>> hashed(groups.size());
  parallel_ranges(std::ssize(groups), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i)
      hashed[i] = {{std::move(groups[i]), most_are_stable(problem, samples[i]), counts[i]}, samples[i].lowest_hash};
  });
  std::ranges::sort(hashed, std::greater{},
                    [](const auto& each) { return std::tuple(each.first.stable, each.first.count, each.second); });
  std::vector<State> states;
  states.reserve(hashed.size());
  for (auto& [state, hash] : hashed) states.push_back(std::move(state));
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
  Team& team = *levels.team;
  const std::int64_t settled_count = count_of(levels, settled);
  const std::int64_t unsettled = team.total(levels.runs) - settled_count;
  if (settled_count == 0) return {.unsettled = unsettled};

  const RunSampler sampler(levels);
  const double usual = problem_->usual_level();
  Groups groups{settled};
  if (problem_->runs_share_weights() || settled_count == 1) {
    groups = split_at_gaps(levels, std::move(settled), usual);
  } else {
    for (const Basins& circuit : basins()) groups = split_by_label(groups, circuit.label(levels, settled), team);
    // The weights alone can also switch a part of the network on or off, and a state may need uneven weights. But
    // chance may show a valley in one mirror state and not in another, and then the basins are all that can be trusted.
    Groups clouds = split_at_valleys(levels, groups, usual, sampler);
    if (team.total(clouds != groups ? 1 : 0) > 0 && respects_symmetry(*problem_, levels, clouds))
      groups = std::move(clouds);
  }
  return {listed(*problem_, levels, std::move(groups), sampler), unsettled};
}

std::vector<float> typical_levels(const GenesProblem& problem, const Levels& levels, const State& state) {
  const Runs& runs = state.runs;
  std::vector<float> medians = median_levels(levels, runs);
  std::vector<float> largest(runs.size());
  std::vector<float> total(runs.size());
  parallel_ranges(std::ssize(runs), 1 << 13, [&](std::int64_t begin, std::int64_t end) {
    for (int gene = 0; gene < levels.genes; ++gene) {
      const std::span<const float> row = levels.row(gene);
      const float scale = 1 / std::max(static_cast<float>(problem.usual_level()), medians[gene]);
      for (std::int64_t i = begin; i < end; ++i) {
        const float difference = scale * std::abs(row[runs[i]] - medians[gene]);
        largest[i] = std::max(largest[i], difference);
        total[i] += difference;
      }
    }
  });
  const auto least_of = [&](const std::vector<float>& own) {
    return std::ranges::min(levels.team->gather(std::vector{own.empty() ? INFINITY : std::ranges::min(own)}));
  };
  if (least_of(largest) <= alike_levels) return medians;

  // Runs may tie, as a state's only two do. Their levels then decide, and not their order.
  const float least = least_of(total);
  std::vector<float> nearest;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (total[i] == least) nearest = std::max(nearest, levels.column(runs[i]));
  }
  const std::vector<float> all = levels.team->gather(nearest);
  for (auto column = all.begin(); column != all.end(); column += levels.genes)
    nearest = std::max(nearest, std::vector(column, column + levels.genes));
  return nearest;
}

}  // namespace warpscope::genes
