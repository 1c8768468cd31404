#pragma once

#include <csignal>
#include <functional>
#include <mutex>
#include <thread>

#include "core/child.hpp"

namespace warpscope {

// Takes over SIGTERM, SIGHUP and SIGINT, so that the process can save the user's work before it ends. A signal that was
// being ignored, as under `nohup`, still is.
//
// The signals are blocked and read by a thread. A handler would not do, because NVRTC puts its own in place while it
// compiles, and that one exits. Threads inherit the blocking, so make this object before any other thread starts.
class EndSignals {
 public:
  EndSignals();
  EndSignals(const EndSignals&) = delete;
  EndSignals& operator=(const EndSignals&) = delete;
  ~EndSignals();

  // Without a Hold, a signal ends the process at once, as usual. With one, it sets received() and calls `wake` on
  // another thread. The process then ends when the Hold does, or after 20 seconds.
  class Hold {
   public:
    Hold(EndSignals& signals, std::function<void()> wake);
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold();

   private:
    EndSignals& signals_;
  };

  [[nodiscard]] static bool received();

 private:
  void watch(const Descriptor& signals);

  sigset_t earlier_mask_{};
  Descriptor stop_;  // becomes readable when the watcher is to stop
  std::mutex mutex_;
  std::function<void()> wake_;
  std::thread watcher_;
};

}  // namespace warpscope
