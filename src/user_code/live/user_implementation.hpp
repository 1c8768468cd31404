#pragma once

#include <memory>
#include <string>

#include "core/stopwatch.hpp"
#include "engine/data/context.hpp"
#include "user_code/contract/contract.hpp"
#include "user_code/live/launch_handle.hpp"

// How a user's kernel runs in the window. To the engine it is an ordinary Implementation, so it can be shown in a pane,
// compared and raced like any other. A workload supplies only the run, by deriving a class from UserRun:
//
//   class UserScaleRun final : public UserRun<ScaleRun> {  // ScaleRun is the workload's base run
//    public:
//     using UserRun::UserRun;
//
//    private:
//     void compute() override {  // whatever ScaleRun calls to do a step
//       const Shape shape{.width = count()};
//       kernel().call({{array_at("in", input(), shape), array_at("out", result(), shape)}, words_of(count())});
//     }
//   };
//
// It then sets Contract::start to start_run<UserScaleRun>. src/workloads/stack/user_kernel.cpp has a run like this one.
// src/workloads/life/user_kernel.cpp has one that keeps its state on the device between steps.
namespace warpscope::user_code {

// Makes the implementation for a user's kernel. Each of its runs calls the kernel that `channel` is connected to when
// the run starts. `name` is what panes and reports call the implementation.
Implementation user_implementation(const Contract& contract, std::shared_ptr<Channel> channel, std::string name);

// The base class of a run that calls a user's kernel.
//
// `Base` is the workload's base run, and must have a constructor that takes (problem, knobs, context, where). It is
// given Where::host, because this process cannot address the kernel's memory, and so keeps the run's fields on the
// host.
//
// The kernel runs in another process, where this process's CUDA events cannot see it. UserRun therefore overrides
// timing, tracing and the L2 flush, and has them done in that process.
//
// After the kernel has crashed, the derived class must go on counting its steps, so that the other panes can continue
// in lockstep. failure() tells the window what happened.
template <class Base>
class UserRun : public Base {
 public:
  UserRun(std::shared_ptr<const Problem> problem, std::shared_ptr<Channel> channel, Context& context)
      : Base(std::move(problem), {}, context, Where::host), kernel_(std::move(channel)) {}

  WorkTime time(const std::function<void()>& work, Context& context) final {
    // Waits for this process's kernels, which would otherwise share the GPU with the user's while it is timed.
    if (context.has_gpu()) context.finish(Where::device);
    const Stopwatch stopwatch;
    const double computing = kernel_.time(work);
    return {computing, stopwatch.seconds()};
  }
  gpu::Trace record_trace(const std::function<void()>& work, Context& /*context*/) final { return kernel_.trace(work); }
  void flush_l2(gpu::L2Flusher& /*flusher*/, Context& /*context*/) final { kernel_.flush_l2_before_next_launch(); }
  [[nodiscard]] std::string failure() const final { return kernel_.failure(); }
  [[nodiscard]] std::string users_source() const final { return kernel_.source(); }
  [[nodiscard]] std::vector<KernelArray> arrays() const override { return kernel_.arrays(this->decomposition().items); }

 protected:
  // The derived class launches the user's kernel through this.
  [[nodiscard]] LaunchHandle& kernel() const { return kernel_; }

 private:
  mutable LaunchHandle kernel_;  // mutable because read() is const, and may have to fetch results
};

// The function to give as Contract::start, for a class derived from UserRun.
template <class Derived>
std::unique_ptr<Run> start_run(std::shared_ptr<const Problem> problem, std::shared_ptr<Channel> channel,
                               Context& context) {
  return std::make_unique<Derived>(std::move(problem), std::move(channel), context);
}

}  // namespace warpscope::user_code
