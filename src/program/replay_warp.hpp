#pragma once

#include <stop_token>

#include "engine/warps/warp_replay.hpp"
#include "program/recording.hpp"

namespace warpscope::program {

// One warp of a captured launch, for the Warps view. The block is clamped to the grid, and the warp counts round it.
WarpReplay replay_warp(const Recording& recording, std::int64_t launch, std::int64_t block, int warp,
                       const std::stop_token& stop = {});

// The step at which a finding happened, in the replay of its site's warp. If that access was never made, as when it is
// misaligned, it is the one before.
std::size_t step_of(const inspect::Place& place, const WarpReplay& replay);

}  // namespace warpscope::program
