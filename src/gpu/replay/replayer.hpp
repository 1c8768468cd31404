#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "gpu/counts.hpp"
#include "gpu/launch_watch.hpp"
#include "simulator/model/launch.hpp"

namespace warpscope::gpu {

class LoadedKernels;

// A launch that was stopped just before it was made.
struct HeldLaunch {
  const void* kernel = nullptr;
  simulator::Launch launch;
};

// Replays blocks of this program's launches in the simulator, on a copy of the memory that they would find. The copy is
// read from the card, or from the simulated GPU, a piece at a time as the blocks need it. Its functions throw
// CannotSimulate for a kernel that the simulator cannot run, or not within `seconds`.
class Replayer {
 public:
  explicit Replayer(int compute_capability);
  ~Replayer();

  // Calls `work`, and counts its launches from a sample of their blocks. Of many launches of one kernel, only some are
  // sampled, and each stands for those of its size after it.
  Counts count(const std::function<void()>& work, double seconds);

  // Calls `work`, and ends it by an exception just before launch number `nth`, from 0, of `kernel`. Empty if there is
  // no such launch. The memory must then stay as it is for as long as the launch is replayed.
  std::optional<HeldLaunch> hold(const std::function<void()>& work, const void* kernel, int nth, double seconds);

  // Runs one block, and records one of its warps. If the time runs out, the recording is cut there. A kernel that draws
  // its work from a queue begins at entry `queue_start`.
  simulator::LaunchResult record(const HeldLaunch& held, std::int64_t block, int warp, std::uint32_t queue_start,
                                 double seconds);

 private:
  struct Sample {
    simulator::LaunchResult result;
    double blocks = 0;  // whose work it did
  };

  simulator::Launch describe(const Operation& operation);
  simulator::LaunchResult replay(const void* kernel, const simulator::Launch& launch, std::uint32_t queue_start = 0);
  Sample sample_blocks(const void* kernel, simulator::Launch launch, std::int64_t budget);
  Sample sample_queue(const void* kernel, simulator::Launch launch, std::int64_t budget);

  std::unique_ptr<LoadedKernels> kernels_;
};

}  // namespace warpscope::gpu
