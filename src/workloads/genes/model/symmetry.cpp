#include "workloads/genes/model/symmetry.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "core/random.hpp"

namespace warpscope::genes {
namespace {

// Returns a hash of each gene's settings and of its surroundings, by colour refinement. Mirror genes get the same one.
std::vector<std::uint64_t> colours_of(const GenesProblem& problem) {
  constexpr int rounds = 16;
  const Network& network = *problem.network;
  std::vector<std::uint64_t> colours(network.genes());
  for (const GeneLevel& start : problem.starts)
    colours[start.gene] = scramble(std::bit_cast<std::uint64_t>(start.level));
  for (const GeneLevel& hold : problem.holds) colours[hold.gene] = ~scramble(std::bit_cast<std::uint64_t>(hold.level));
  for (int round = 0; round < rounds; ++round) {
    const std::vector<std::uint64_t> before = colours;
    for (int list = 0; list < network.lists(); ++list) {
      const int target = list % network.genes();
      for (int edge = network.first[list]; edge < network.first[list + 1]; ++edge) {
        const std::uint64_t weight = std::bit_cast<std::uint32_t>((*problem.weights)[edge]);
        const std::uint64_t kind = scramble(2 * weight + (list == target ? 0 : 1));
        colours[target] += scramble(before[network.source[edge]] + kind);
        colours[network.source[edge]] += scramble(before[target] + ~kind);
      }
    }
  }
  return colours;
}

std::vector<std::vector<int>> mirror_genes(const GenesProblem& problem) {
  std::map<std::uint64_t, std::vector<int>> by_colour;
  for (int gene = 0; const std::uint64_t colour : colours_of(problem)) by_colour[colour].push_back(gene++);
  std::vector<std::vector<int>> sets;
  for (auto& [colour, genes] : by_colour) {
    if (genes.size() > 1) sets.push_back(std::move(genes));
  }
  return sets;
}

// What a group has in common with its mirror images.
struct Profile {
  double runs = 0;
  std::vector<float> means;  // of each set of mirror genes in turn, in rising order
  bool lopsided = false;     // the means of some mirror genes differ

  // A difference of means that is more than sampling error.
  [[nodiscard]] double clear_difference() const { return 0.1 + 2 / std::sqrt(runs); }
};

// The sums are of whole numbers, so they do not depend on how the runs are spread over a team.
Profile profile_of(const Levels& levels, const Runs& runs, const std::vector<std::vector<int>>& sets, double usual) {
  const double unit = usual * 0x1p-12;
  std::vector<std::int64_t> sums;
  for (const std::vector<int>& genes : sets) {
    for (const int gene : genes) {
      std::int64_t& sum = sums.emplace_back();
      for (const int run : runs) sum += std::llrint(std::min(0x1p32, levels.row(gene)[run] / unit));
    }
  }
  levels.team->add_up(sums);
  Profile profile{static_cast<double>(count_of(levels, runs))};
  for (const std::vector<int>& genes : sets) {
    for (std::size_t i = 0; i < genes.size(); ++i)
      profile.means.push_back(
          static_cast<float>(unit * static_cast<double>(sums[profile.means.size()]) / profile.runs));
    const std::span<float> means = std::span(profile.means).last(genes.size());
    std::ranges::sort(means);
    profile.lopsided |= largest_difference(means.first(1), means.last(1), usual) > profile.clear_difference();
  }
  return profile;
}

}  // namespace

bool respects_symmetry(const GenesProblem& problem, const Levels& levels, const Groups& groups) {
  constexpr double most_deviations = 4;
  const double usual = problem.usual_level();
  const std::vector<std::vector<int>> sets = mirror_genes(problem);
  std::vector<Profile> profiles;
  profiles.reserve(groups.size());
  for (const Runs& runs : groups) profiles.push_back(profile_of(levels, runs, sets, usual));

  // A group so small that its mirror image may have no runs at all needs none.
  return std::ranges::all_of(profiles, [&](const Profile& one) {
    if (!one.lopsided || one.runs <= most_deviations * most_deviations) return true;
    return std::ranges::any_of(profiles, [&](const Profile& other) {
      return &other != &one && std::abs(one.runs - other.runs) <= most_deviations * std::sqrt(one.runs + other.runs) &&
             largest_difference(one.means, other.means, usual) <= one.clear_difference();
    });
  });
}

}  // namespace warpscope::genes
