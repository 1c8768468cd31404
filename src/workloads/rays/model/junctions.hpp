#pragma once

#include <span>
#include <stop_token>

#include "workloads/rays/model/edges.hpp"

namespace warpscope::rays {

// Splits each open side at the ends of other open sides that lie within `tolerance` of it, and returns the number of
// splits. `open` is in rising order. A stop request ends the work early.
std::int64_t mend_junctions(RawMesh& mesh, std::span<const Side> open, double tolerance, const std::stop_token& stop);

}  // namespace warpscope::rays
