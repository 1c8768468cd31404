#pragma once

#include <csignal>
#include <functional>
#include <map>
#include <thread>

namespace warpscope {

// While one of these exists, SIGTERM, SIGHUP and SIGINT do not end the process at once, so that it can first save the
// user's work. The process must then call end_process(). If it has not after 20 seconds, that is done for it. A signal
// that was being ignored, as under `nohup`, still is.
class EndSignals {
 public:
  // `wake` is called, on another thread, when the first signal comes.
  explicit EndSignals(std::function<void()> wake);
  EndSignals(const EndSignals&) = delete;
  EndSignals& operator=(const EndSignals&) = delete;
  ~EndSignals();

  [[nodiscard]] static bool received();

  // Ends the process by the signal that was received, so that its parent sees the usual status.
  [[noreturn]] static void end_process();

 private:
  std::map<int, struct sigaction> earlier_actions_;
  std::thread watcher_;
};

}  // namespace warpscope
