#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "engine/model/decomposition.hpp"
#include "user_code/live/channel.hpp"

namespace warpscope::user_code {

// A run's handle on the user's kernel. UserRun::kernel() returns it. There are two ways to launch.
//
// The simple way copies every array to the device or back on each call:
//
//   if (!kernel().call({{array_at("in", in, shape), array_at("out", out, shape)}, words_of(count)})) return;
//
// A run whose state should stay on the device between steps manages that memory itself, inside attempt():
//
//   kernel().attempt([&](Launcher& launcher) {
//     while (boards_.size() < 2) boards_.emplace_back(launcher, bytes, usual_poison);  // GuardedArrays
//     kernel().launch(std::array{words_of(boards_[0].address(), boards_[1].address(), count)});
//   });
//
// Neither way throws if the kernel crashes or times out. The channel is halted instead, failure() says why, and call()
// and attempt() return false from then on.
class LaunchHandle {
 public:
  // Binds to the kernel that the channel has now. Once the channel is connected to another, this handle launches
  // nothing.
  explicit LaunchHandle(std::shared_ptr<Channel> channel);

  // Copies the call's inputs to the device, launches the kernel once, and copies the outputs back. Returns false if the
  // kernel failed or did not run, and the outputs must then not be relied on.
  bool call(const Call& call);

  // Calls `work`, which may use the launcher and call launch(). An exception from `work` halts the channel. Returns
  // false in that case, and also, without calling `work`, if the channel is already halted or has a newer kernel.
  bool attempt(const std::function<void(Launcher&)>& work);
  // Launches the kernel once for each list of arguments, as Launcher::launch() does. If the first list has new
  // arguments, it gets a bounds-checked dry run beforehand. This throws Fault, so call it only inside attempt().
  void launch(std::span<const Words> sequence);

  // These two call `work`, and return the GPU seconds or the trace of the launches that it made. Copies and dry runs
  // are not counted.
  double time(const std::function<void()>& work);
  gpu::Trace trace(const std::function<void()>& work);

  void flush_l2_before_next_launch() { cold_ = true; }

  // Why the channel is halted, in words for the user. Empty while all is well.
  [[nodiscard]] std::string failure() const { return channel_->failure(); }

  // For Run::decomposition(). It gives only the numbers of blocks and threads in the latest launch, since nothing tells
  // which thread of a user's kernel computes which item.
  [[nodiscard]] Decomposition decomposition(Size items) const;
  // For Run::arrays(): those of the latest call(). One whose shape is that of `items` is taken to hold them.
  [[nodiscard]] std::vector<KernelArray> arrays(const Region& items) const;
  [[nodiscard]] std::string source() const { return launcher_ ? launcher_->source() : ""; }

 private:
  std::shared_ptr<Channel> channel_;
  std::shared_ptr<Launcher> launcher_;
  int connection_;  // the channel's count of connections when this handle was made
  PlacedCall placed_;
  std::vector<Array> placed_arrays_;  // of the latest call(), without their data
  Words dry_run_words_;               // the arguments that are known to have passed a dry run
  gpu::LaunchShape shape_;            // of the latest launch

  bool cold_ = false;                // the next launch flushes L2 first
  double seconds_ = 0;               // of the launches since time() was last entered
  std::optional<gpu::Trace> trace_;  // set only while trace() runs
};

}  // namespace warpscope::user_code
