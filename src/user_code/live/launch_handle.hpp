#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "engine/model/decomposition.hpp"
#include "user_code/live/channel.hpp"

namespace warpscope::user_code {

// What one run launches the user's kernel through. A crash or a timeout is not thrown: it halts the channel, and the
// calls here then return false.
class LaunchHandle {
 public:
  // It keeps to the channel's present kernel.
  explicit LaunchHandle(std::shared_ptr<Channel> channel);

  // Copies the call's inputs to the kernel, launches it once, and copies the outputs back.
  bool call(const Call& call);

  // For a run that keeps its arrays with the kernel: `work` may use the launcher, and call launch().
  bool attempt(const std::function<void(Launcher&)>& work);
  void launch(std::span<const Words> sequence);

  // These call `work`, and give the seconds or the trace of the launches that it made.
  double time(const std::function<void()>& work);
  gpu::Trace trace(const std::function<void()>& work);

  void flush_l2_before_next_launch() { cold_ = true; }

  [[nodiscard]] std::string failure() const { return channel_->failure(); }

  // As much as the latest launch tells.
  [[nodiscard]] Decomposition decomposition(Size items) const;

 private:
  std::shared_ptr<Channel> channel_;
  std::shared_ptr<Launcher> launcher_;
  int connection_;
  PlacedCall placed_;
  Words dry_run_words_;
  gpu::LaunchShape shape_;

  bool cold_ = false;
  double seconds_ = 0;
  std::optional<gpu::Trace> trace_;  // while trace() runs
};

}  // namespace warpscope::user_code
