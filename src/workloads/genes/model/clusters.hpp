#pragma once

// Groups runs by their levels alone. No result depends on the order of the runs, or on how they are spread over
// a team. Every function here is collective.

#include <cstdint>
#include <vector>

#include "workloads/genes/model/levels.hpp"

namespace warpscope::genes {

using Groups = std::vector<Runs>;

// Some runs of a group, which every rank has.
struct PickedRuns {
  Levels levels;
  std::vector<int> numbers;  // in the whole ensemble
  std::uint64_t lowest_hash = 0;
};

// Takes samples of runs. It picks them by a hash of their levels, and not by their numbers.
class RunSampler {
 public:
  explicit RunSampler(const Levels& levels);

  // Returns the `count` runs of lowest hash, or all if there are fewer, the lowest first.
  [[nodiscard]] PickedRuns pick(const Runs& runs, std::size_t count) const;

 private:
  const Levels* levels_;
  std::vector<std::uint64_t> hashes_;
};

std::vector<std::int64_t> counts_of(const Levels& levels, const Groups& groups);

// For runs that lie on a few points. Two points are distinct if some gene's levels have a gap of 1%, of the level or of
// `usual` if that is higher.
Groups split_at_gaps(const Levels& levels, Runs runs, double usual);

// For runs that lie in clouds. Splits each group, again and again, at a valley of its density along its first principal
// component. The valley must be surely under a tenth of the peaks on both sides. A cloud that lay across two groups
// comes out whole.
Groups split_at_valleys(const Levels& levels, Groups groups, double usual, const RunSampler& sampler);

}  // namespace warpscope::genes
