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

// Has the simulator count the steps that `profile` traced, in a slice of about `max_items`. It gives each of the
// profile's kernels its counts for one step, and returns their sum. If they cannot be counted, the cost says only why.
Cost count(const Workload& workload, const Candidate& candidate, const std::shared_ptr<const Problem>& problem,
           Profile& profile, Context& context, std::int64_t max_items);

// Copies every field to the host, a band at a time, and discards the copy. This is for timing the transfer.
void download(const Runner& runner, Context& context);

}  // namespace warpscope
