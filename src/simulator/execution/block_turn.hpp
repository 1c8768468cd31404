#pragma once

#include "simulator/state/turn.hpp"

namespace warpscope::simulator {

// Readies the object for a new block, whose number and index are set.
void start_block(const Grid& grid, Block& block);

// Runs the block's warps in rotation, until they have ended or used up the turn, or can get no further in it.
void take_turn(Grid& grid, Worker& worker, Block& block, bool alone);

}  // namespace warpscope::simulator
