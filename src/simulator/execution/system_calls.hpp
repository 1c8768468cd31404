#pragma once

#include "simulator/state/turn.hpp"

namespace warpscope::simulator {

// Runs printf, a failed assert, malloc or free. Returns false, having done nothing, if it needs the block to be alone.
[[nodiscard]] bool system_call(const Issue& issue, const Call& site);

void trap(const Issue& issue);

}  // namespace warpscope::simulator
