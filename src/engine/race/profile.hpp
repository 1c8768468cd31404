#pragma once

#include <limits>

#include "engine/race/gpu_lock.hpp"
#include "engine/report/report.hpp"
#include "engine/run/runner.hpp"

namespace warpscope {

// Traces a new run of a device candidate: its upload, `steps` steps in slices of about `max_items`, and its download.
// If `gpu_lock` is given, the lock is held while the steps and the download are traced.
Profile profile(const Workload& workload, const Candidate& candidate, const std::shared_ptr<const Problem>& problem,
                std::int64_t steps, Context& context, std::int64_t max_items = std::numeric_limits<std::int64_t>::max(),
                GpuLock* gpu_lock = nullptr);

// Copies every field to the host, a band at a time, and discards the copy. This is for timing the transfer.
void download(const Runner& runner, Context& context);

}  // namespace warpscope
