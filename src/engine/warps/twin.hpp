#pragma once

#include <optional>

#include "engine/run/runner.hpp"
#include "engine/warps/warp_replay.hpp"
#include "gpu/replay/replayer.hpp"

namespace warpscope {

// A second run that starts where a pane is, so that the pane's next launches can be counted and replayed and the pane
// left as it was. Its functions throw CannotSimulate, or OutOfMemory if it does not fit beside the pane.
class Twin {
 public:
  // An evolving twin does the next `steps` steps at once, as the pane would in one frame. A one-shot twin does one step
  // again. The pane must not change while the twin lives.
  Twin(const Workload& workload, const Runner& pane, std::shared_ptr<const Problem> problem, std::int64_t steps,
       Context& context)
      : workload_(workload), pane_(pane), problem_(std::move(problem)), steps_(steps), context_(context) {}

  // Those of the pane's own launches if it is simulated, or else of a sample of the twin's.
  std::shared_ptr<const gpu::Counts> counts();

  // The twin stays just before the launch, so another block or warp of the same one is quick.
  WarpReplay replay(const WarpChoice& choice);

 private:
  struct LaunchPlace {
    std::int64_t step = 0;
    const void* kernel = nullptr;
    int nth = 0;
    friend bool operator==(const LaunchPlace&, const LaunchPlace&) = default;
  };

  [[nodiscard]] std::int64_t first_step(std::optional<std::int64_t> wanted) const;
  Runner& restart(std::int64_t step);
  void hold(const LaunchPlace& place);

  const Workload& workload_;
  const Runner& pane_;
  std::shared_ptr<const Problem> problem_;
  std::int64_t steps_;
  Context& context_;

  std::unique_ptr<Runner> runner_;
  std::shared_ptr<const gpu::Counts> counts_;
  std::optional<LaunchPlace> place_;  // of the launch that is held
  gpu::HeldLaunch held_;
  Decomposition decomposition_;
  std::vector<KernelArray> arrays_;
};

// Counts a run's next `steps` steps, or a slice of about `max_items` of them. A launch's sample may take `seconds`.
gpu::Counts count_steps(Runner& runner, std::int64_t steps, std::int64_t max_items, double seconds, Context& context);

}  // namespace warpscope
