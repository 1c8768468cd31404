#pragma once

#include "engine/model/implementation.hpp"

// Lets an implementation for boards with edges run a growing board. It runs on a board with dead edges, and the cells
// are moved to another board before any of them can reach an edge.
namespace warpscope::life {

// Returns `dense`, wrapped so that it can also run a growing board. A problem with edges goes straight to `dense`.
Implementation growing(const Implementation& dense);

}  // namespace warpscope::life
