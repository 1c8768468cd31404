#pragma once

#include "simulator/program/operation.hpp"

namespace warpscope::simulator {

// PTX gives nearly every value a register of its own, and a library's kernel has thousands. This lets values that are
// never live together share a row, so that a warp's rows stay in the processor's cache.
void pack_rows(Routine& routine);

}  // namespace warpscope::simulator
