#pragma once

#include <string>
#include <vector>

#include "engine/model/workload.hpp"
#include "gpu/device.hpp"

// Which implementations can run a problem on this machine.
namespace warpscope {

// Why it cannot, memory aside, or empty if it can.
std::string refusal(const Implementation& implementation, const Problem& problem, const gpu::Probe& probe);

// Why `bytes` do not fit on that side, or empty if they do. `reusable` bytes will be freed first.
std::string shortage(Where where, double bytes, double reusable = 0);

// refusal(), or else shortage().
std::string obstacle(const Implementation& implementation, const Problem& problem, const gpu::Probe& probe);

// Throws MachineError if there is an obstacle.
void require_runnable(const Implementation& implementation, const Problem& problem, const gpu::Probe& probe);

// Those with no obstacle, fastest first.
std::vector<const Implementation*> runnable(const Workload& workload, const Problem& problem, const gpu::Probe& probe);

// The end of a message about memory: "; at this size, `tuned` or `cpu` would fit". Empty if none would.
std::string others_that_fit(const Workload& workload, const Implementation* besides, const Problem& problem,
                            const gpu::Probe& probe);

// What `auto` means. If nothing can run, throws MachineError with the obstacle of the most likely one.
const Implementation& fastest(const Workload& workload, const Problem& problem, const gpu::Probe& probe);

}  // namespace warpscope
