#pragma once

#include "simulator/program/operation.hpp"

namespace warpscope::simulator {

// A warp whose lanes have parted runs those with the lowest program counter. They meet again where a card's would only
// if each block comes after all that lead to it, and each loop is in one piece with a single jump back at its end. The
// compiler's order is often not like that, so this rearranges the blocks, and drops those that cannot be reached.
void order_blocks(Routine& routine);

}  // namespace warpscope::simulator
