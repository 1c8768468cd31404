#pragma once

#include "engine/model/implementation.hpp"

// Any implementation on a growing board: it runs with dead edges, and moves to another board before a cell can reach
// them.
namespace warpscope::life {

// `dense`, made able to run a growing board too. A problem with edges goes straight to `dense`.
Implementation growing(const Implementation& dense);

}  // namespace warpscope::life
