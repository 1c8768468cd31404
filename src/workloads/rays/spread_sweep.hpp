#pragma once

#include "engine/spread/spread_job.hpp"

namespace warpscope::rays {

// A sweep whose tasks are its directions. Rank 0's run ends up with the results of them all.
std::unique_ptr<SpreadJob> spread_sweep(const Workload& workload, std::shared_ptr<const Problem> problem,
                                        const Candidate& candidate, Context& context);

}  // namespace warpscope::rays
