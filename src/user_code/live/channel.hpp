#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "user_code/contract/launcher.hpp"

namespace warpscope::user_code {

// Connects the runs of a user's implementation to the latest compiled kernel, which is replaced each time the user
// presses Run in the editor. Only the engine's thread may change a channel. Any thread may call failure() and
// printed().
class Channel {
 public:
  // Runs that start after this call use `launcher`, and earlier runs stop computing. Clears the failure and the output.
  void connect(std::shared_ptr<Launcher> launcher);

  // Stops every run from computing until the next connect().
  void halt(std::string reason);

  // Why the channel is halted, or empty if it is not.
  [[nodiscard]] std::string failure() const;

  // The last 4 KiB or so that the kernel has printed.
  [[nodiscard]] std::string printed() const;

 private:
  friend class LaunchHandle;

  void keep_printed(const std::string& text);

  std::shared_ptr<Launcher> launcher_;
  int connections_ = 0;

  mutable std::mutex mutex_;
  std::string failure_ = "No kernel has been run yet.";
  std::string printed_;
};

}  // namespace warpscope::user_code
