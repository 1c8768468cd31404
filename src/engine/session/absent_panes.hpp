#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "engine/model/workload.hpp"

namespace warpscope {

// The panes of an opened scene that cannot run here, as on a machine with no GPU. They are remembered so that saving
// the scene again keeps them, with their knobs and the text of any user's kernel.
struct AbsentPanes {
  std::map<std::size_t, Candidate> by_place;

  // The panes that were opened instead, if none of the scene's could be.
  std::vector<Candidate> substitutes;

  // The panes to save, given those that are on show. If there are too many, a user's kernel is the last to go.
  [[nodiscard]] std::vector<Candidate> merged_with(std::vector<Candidate> shown, const Workload& workload) const;
};

}  // namespace warpscope
