#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "user_code/contract/launcher.hpp"

namespace warpscope::user_code {

// Joins the runs of a user's implementation to its present kernel, which changes at every Run in the editor. Only the
// engine's thread changes it, and any thread may read failure() and printed().
class Channel {
 public:
  // Runs that start from now on use this launcher, and earlier ones compute no more.
  void connect(std::shared_ptr<Launcher> launcher);

  // No run computes until the next connect().
  void halt(std::string reason);

  // Why it is halted, or empty.
  [[nodiscard]] std::string failure() const;

  // The end of what the kernel has printed.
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
