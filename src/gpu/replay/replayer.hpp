#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "gpu/counts.hpp"
#include "gpu/launch_watch.hpp"
#include "gpu/replay/remote_launch.hpp"
#include "simulator/model/launch.hpp"

namespace warpscope::gpu {

// A launch that was stopped just before it was made.
struct HeldLaunch {
  const void* kernel = nullptr;
  simulator::Launch launch;
  std::shared_ptr<LoadedKernels> kernels;
  std::optional<LaunchMemory> remote_memory;  // empty for a launch of this process
};

// Replays blocks of this program's launches, or a worker's, in the simulator, on a copy of the memory that they would
// find. The copy is read from the card, or from the simulated GPU, a piece at a time as the blocks need it. Its
// functions throw CannotSimulate for a kernel that the simulator cannot run, or not within `seconds`.
class Replayer {
 public:
  explicit Replayer(int compute_capability);

  // Calls `work`, and counts its launches from a sample of their blocks. Of many launches of one kernel, only some are
  // sampled, and each stands for those of its size after it. Another process's work is finished even if it cannot be
  // counted.
  Counts count(const std::function<void()>& work, double seconds);

  // Calls `work`, and ends it by an exception just before launch number `nth`, from 0, of `kernel`. Empty if there is
  // no such launch. The memory must then stay as it is for as long as the launch is replayed. Another process cannot be
  // left waiting, so the memory of its launch is copied, and the work goes on to its end.
  std::optional<HeldLaunch> hold(const std::function<void()>& work, const void* kernel, int nth, double seconds);

  // Runs one block, and records one of its warps. If the time runs out, the recording is cut there. A kernel that draws
  // its work from a queue begins at entry `queue_start`.
  static simulator::LaunchResult record(const HeldLaunch& held, std::int64_t block, int warp, std::uint32_t queue_start,
                                        double seconds);

  // Runs one block, and returns its stores to global memory.
  static std::vector<simulator::LaneAccess> stores_of(const HeldLaunch& held, std::int64_t block, double seconds);

 private:
  [[nodiscard]] HeldLaunch describe(const Operation& operation) const;

  std::shared_ptr<LoadedKernels> kernels_;
};

}  // namespace warpscope::gpu
