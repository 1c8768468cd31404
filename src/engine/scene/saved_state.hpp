#pragma once

#include <string>
#include <vector>

#include "engine/data/context.hpp"
#include "engine/model/run.hpp"

namespace warpscope {

// A band in the canonical layout with no gaps between its rows, packed as core/files/packing.hpp does.
struct SavedBand {
  std::string field;
  Region region;
  std::string packed;
  friend bool operator==(const SavedBand&, const SavedBand&) = default;
};

// Every field of an evolving run.
using SavedState = std::vector<SavedBand>;

constexpr std::int64_t most_saved_bands = 1 << 19;

// Throws MachineError if the fields are over 256 MiB, or need more than most_saved_bands.
SavedState save_state(const Problem& problem, const Run& run, Context& context);

// Throws BadInput if it is damaged, or is not the whole of this run's fields.
void restore_state(const SavedState& state, const Problem& problem, Run& run, Context& context);

}  // namespace warpscope
