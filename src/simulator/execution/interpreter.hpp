#pragma once

#include "simulator/state/turn.hpp"

namespace warpscope::simulator {

// Why a warp has stopped running.
enum class Stop {
  waiting,      // its lanes have all ended, or wait for others
  spinning,     // it polls a flag that does not change
  wants_alone,  // its next operation needs the block to be alone
  turn_over,
};

// Runs the warp's ready lanes, always those that are furthest behind.
Stop run_warp(Turn& turn, Warp& warp);

}  // namespace warpscope::simulator
