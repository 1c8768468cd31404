#pragma once

#include <atomic>
#include <mutex>

namespace warpscope {

// Timing and drawing take turns, because OpenGL takes the GPU from a kernel, or the cores from a loop.
class Truce {
 public:
  using Turn = std::unique_lock<std::timed_mutex>;

  // Lets a frame that is waiting go first.
  [[nodiscard]] Turn turn_to_time();
  // It does not own the lock if a sample went on for too long. The caller then skips a frame, and asks again.
  [[nodiscard]] Turn turn_to_draw();

 private:
  std::timed_mutex mutex_;
  std::atomic<bool> frame_waiting_ = false;
};

}  // namespace warpscope
