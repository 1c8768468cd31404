#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "engine/model/decomposition.hpp"
#include "engine/model/guest.hpp"
#include "user_code/contract/contract.hpp"
#include "user_code/contract/launcher.hpp"

// A user's kernel as an implementation.
namespace warpscope::user_code {

// Joins the runs of the row to its present kernel. Only the engine's thread changes it; any may ask it for news.
class Channel {
 public:
  // Runs that start from now on use this launcher, and earlier ones compute no more.
  void connect(std::shared_ptr<Launcher> launcher);
  // No run computes until the next connect().
  void halt(std::string reason);

  [[nodiscard]] std::string trouble() const;
  // The end of what the kernel has printed.
  [[nodiscard]] std::string printed() const;

  double time(const std::function<void()>& work);
  gpu::Trace trace(const std::function<void()>& work);

 private:
  friend class LaunchHandle;

  void note(const Launched& launched);
  void keep_printed(const std::string& text);

  std::shared_ptr<Launcher> launcher_;
  int connections_ = 0;
  double seconds_ = 0;
  std::optional<gpu::Trace> trace_;

  mutable std::mutex mutex_;
  std::string trouble_ = "No kernel has been run yet.";
  std::string printed_;
};

// One run's way to the kernel. What goes wrong there halts the channel, and is not thrown.
class LaunchHandle {
 public:
  explicit LaunchHandle(Channel& channel)
      : channel_(channel), launcher_(channel.launcher_), connection_(channel.connections_) {}

  // Each returns false if the kernel is halted, or has just come to be.
  bool attempt(const std::function<void(Launcher&)>& work);
  bool call(const Call& call);

  // For use inside attempt().
  void launch(const Words& words, int repeats = 1);

  // What is known of it from the latest launch.
  [[nodiscard]] Decomposition decomposition(Size items) const;

 private:
  Channel& channel_;
  std::shared_ptr<Launcher> launcher_;
  int connection_;
  PlacedCall placed_;
  Words dry_run_words_;
  gpu::LaunchShape shape_;
};

class UserImplementation final : public Guest {
 public:
  explicit UserImplementation(const Contract& contract);

  [[nodiscard]] Channel& channel() const { return *channel_; }

  [[nodiscard]] std::unique_ptr<Run> start_run(std::shared_ptr<const Problem> problem,
                                               Context& context) const override {
    return contract_.start(std::move(problem), *channel_, context);
  }
  [[nodiscard]] double time(const std::function<void()>& work) const override { return channel_->time(work); }
  [[nodiscard]] gpu::Trace trace(const std::function<void()>& work) const override { return channel_->trace(work); }
  [[nodiscard]] std::string trouble() const override { return channel_->trouble(); }

 private:
  const Contract& contract_;
  std::unique_ptr<Channel> channel_ = std::make_unique<Channel>();
};

}  // namespace warpscope::user_code
