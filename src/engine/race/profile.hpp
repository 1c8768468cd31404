#pragma once

#include <limits>

#include "engine/race/gpu_lock.hpp"
#include "engine/report/report.hpp"
#include "engine/run/runner.hpp"

namespace warpscope {

// Traces a new run of a device candidate through `steps` steps, in slices of about `max_items`. Beside a window, it
// takes turns for the steps and the download.
Profile profile(const Workload& workload, const Candidate& candidate, const std::shared_ptr<const Problem>& problem,
                std::int64_t steps, Context& context, std::int64_t max_items = std::numeric_limits<std::int64_t>::max(),
                GpuLock* gpu_lock = nullptr);

// Brings every field to the host, a band at a time, and drops it.
void download(const Runner& runner, Context& context);

}  // namespace warpscope
