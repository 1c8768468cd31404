#pragma once

#include "simulator/state/turn.hpp"

// Calls and returns. Each adds to the warp the paths on which the lanes go on.
namespace warpscope::simulator {

// `counter` is the call's own. Returns false, having done nothing, if it needs the block to be alone.
[[nodiscard]] bool call(const Issue& issue, int counter);

void return_from_call(const Issue& issue);
void exit_threads(const Issue& issue);

}  // namespace warpscope::simulator
