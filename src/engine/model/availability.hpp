#pragma once

#include <string>
#include <vector>

#include "engine/model/workload.hpp"
#include "gpu/device.hpp"

// Which implementations can run a problem on this machine.
namespace warpscope {

// Whether the implementation runs in the simulator here.
bool is_simulated(const Implementation& implementation, const gpu::Probe& probe);

// Whether the problem is small enough for the window to choose the simulator unasked.
bool suits_simulator(const Workload& workload, const Problem& problem);

// The presets whose sizes suit this machine. With a simulator and no GPU, `simulated` chooses between its and the
// CPU's.
std::vector<Job> presets_for(const Workload& workload, const gpu::Probe& probe, bool simulated);

// Why an implementation cannot run a problem here, whatever memory is free. Empty if it can.
std::string refusal(const Implementation& implementation, const Problem& problem, const gpu::Probe& probe);

// Why `bytes` do not fit in host or device memory, or empty if they do. `reusable` bytes will be freed first.
std::string shortage(Where where, double bytes, double reusable = 0);

// Why an implementation cannot run a problem here and now: its refusal(), or else its shortage(). Empty if it can.
std::string obstacle(const Implementation& implementation, const Problem& problem, const gpu::Probe& probe);

// Throws MachineError if there is an obstacle.
void require_runnable(const Implementation& implementation, const Problem& problem, const gpu::Probe& probe);

// The workload's implementations that have no obstacle and are not simulated, fastest first.
std::vector<const Implementation*> runnable(const Workload& workload, const Problem& problem, const gpu::Probe& probe);

// The end of a message about memory: "; at this size, `tuned` or `cpu` would fit". Empty if none would.
std::string others_that_fit(const Workload& workload, const Implementation* besides, const Problem& problem,
                            const gpu::Probe& probe);

// The implementation that `auto` stands for. If none can run, throws MachineError with the fastest one's shortage.
const Implementation& fastest(const Workload& workload, const Problem& problem, const gpu::Probe& probe);

// The same for a job that is run once, so that the time to compile a kernel counts.
const Implementation& soonest(const Workload& workload, const Problem& problem, const gpu::Probe& probe);

}  // namespace warpscope
