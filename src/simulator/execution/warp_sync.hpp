#pragma once

#include "simulator/state/turn.hpp"

// Shuffles, votes, matches and __syncwarp. Each waits for the lanes in its mask, which may come to it from different
// places in the code.
namespace warpscope::simulator {

// Runs the operation if all the lanes that it waits for are among its own. Returns false if they are not.
[[nodiscard]] bool synchronise_warp(const Issue& issue);

// Runs the operations of the paths that are waiting, as far as their lanes have all come, or with `force`, regardless.
void resume_warp_syncs(Turn& turn, Warp& warp, bool force = false);

// The lanes that a waiting path still needs.
LaneMask awaited_lanes(Turn& turn, Warp& warp, const Path& path);

}  // namespace warpscope::simulator
