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

// Runs the races that the window asks for, and keeps their results. A race is a command on the engine's thread, so the
// panes stand still while it runs.
class Racer {
 public:
  // Which race to run: a single measurement, a sweep of sizes, or a sweep of knobs.
  struct Plan {
    enum class Kind { measurement, sizes, knobs };
    Kind kind = Kind::measurement;
    // For a sweep of knobs: the pane whose candidate is swept, and one or two of its knobs.
    std::size_t pane = 0;
    const Parameter* across = nullptr;
    const Parameter* down = nullptr;
  };

  struct Status {
    bool racing = false;
    double share = 0;  // how much of the race is done, from 0 to 1
    std::string activity;
    std::shared_ptr<const Report> report = std::make_shared<const Report>();  // all that has been measured so far
  };

  // Returns the command to give to Engine::post(). Status::racing is true from this call until that command has run.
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
