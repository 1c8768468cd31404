#pragma once

#include "simulator/state/turn.hpp"

// The barriers of a block. Threads that have exited are not waited for.
namespace warpscope::simulator {

// Called when a warp has nothing left to run. It may have ended, or have all its lanes at a barrier.
void note_warp_stopped(Turn& turn, Warp& warp);

// bar.arrive, which does not wait.
void arrive_without_waiting(const Issue& issue);

// Called when every thread of the block waits. Reports that, and lets them go on, so that later faults are found too.
void break_deadlock(Turn& turn);

}  // namespace warpscope::simulator
