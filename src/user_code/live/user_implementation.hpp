#pragma once

#include <memory>
#include <string>

#include "core/stopwatch.hpp"
#include "engine/data/context.hpp"
#include "user_code/contract/contract.hpp"
#include "user_code/live/launch_handle.hpp"

namespace warpscope::user_code {

// An ordinary implementation whose runs call whichever kernel `channel` is connected to.
Implementation user_implementation(const Contract& contract, std::shared_ptr<Channel> channel, std::string name);

// The base of a workload's run for a user's kernel. `Base` is the workload's own base run, and keeps its fields on the
// host. The kernel runs in another process, where this one's CUDA events cannot see it, so the times come from there.
template <class Base>
class UserRun : public Base {
 public:
  UserRun(std::shared_ptr<const Problem> problem, std::shared_ptr<Channel> channel, Context& context)
      : Base(std::move(problem), {}, context, Where::host), kernel_(std::move(channel)) {}

  WorkTime time(const std::function<void()>& work, Context& context) final {
    if (context.has_gpu()) context.finish(Where::device);  // or our own kernels would share the GPU with the user's
    const Stopwatch stopwatch;
    const double computing = kernel_.time(work);
    return {computing, stopwatch.seconds()};
  }
  gpu::Trace record_trace(const std::function<void()>& work, Context& /*context*/) final { return kernel_.trace(work); }
  void flush_l2(gpu::L2Flusher& /*flusher*/, Context& /*context*/) final { kernel_.flush_l2_before_next_launch(); }
  [[nodiscard]] std::string failure() const final { return kernel_.failure(); }

 protected:
  [[nodiscard]] LaunchHandle& kernel() const { return kernel_; }

 private:
  mutable LaunchHandle kernel_;  // read() may have to fetch from it
};

// Contract::start, for a class derived from UserRun.
template <class Derived>
std::unique_ptr<Run> start_run(std::shared_ptr<const Problem> problem, std::shared_ptr<Channel> channel,
                               Context& context) {
  return std::make_unique<Derived>(std::move(problem), std::move(channel), context);
}

}  // namespace warpscope::user_code
