#pragma once

#include "engine/session/session.hpp"

namespace warpscope::test {

// An edit that makes one element wrong in one pane: it flips a bit, or else adds far more than the tolerance.
Edit plant_fault(std::size_t pane, const Problem& problem, ElementAt element);

}  // namespace warpscope::test
