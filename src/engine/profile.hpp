#pragma once

#include "engine/report.hpp"
#include "engine/runner.hpp"

namespace warpscope {

// Traces a new run of a device entrant through `steps` steps.
Profile profile(const Workload& workload, const Entrant& entrant, const std::shared_ptr<const Problem>& problem,
                std::int64_t steps, Context& context);

// Brings every field to the host, a band at a time, and drops it.
void download(const Runner& runner, Context& context);

}  // namespace warpscope
