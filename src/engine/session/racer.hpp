#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>

#include "engine/race/gpu_lock.hpp"
#include "engine/report/report.hpp"

namespace warpscope {

class Session;

// The races of one session's window. They run as commands on the engine's thread, so the panes stand still meanwhile.
class Racer {
 public:
  struct Plan {
    enum class Kind { measurement, sizes, knobs };
    Kind kind = Kind::measurement;
    // For a sweep of knobs.
    std::size_t pane = 0;
    const Parameter* across = nullptr;
    const Parameter* down = nullptr;
  };

  struct Status {
    bool racing = false;
    double share = 0;
    std::string activity;
    std::shared_ptr<const Report> report = std::make_shared<const Report>();  // all that has been measured so far
  };

  // Returns the command to post. The status says `racing` from now until that has run.
  std::function<void(Session&)> begin(const Plan& plan);
  void cancel() { stop_.request_stop(); }

  [[nodiscard]] Status status() const;
  [[nodiscard]] GpuLock& gpu_lock() { return gpu_lock_; }

 private:
  void run(const Plan& plan, Session& session, const std::stop_token& stop, Report& report);
  void publish(Status status);

  mutable std::mutex mutex_;
  Status status_;
  std::stop_source stop_;
  GpuLock gpu_lock_;
};

}  // namespace warpscope
