#pragma once

#include <atomic>
#include <mutex>

namespace warpscope {

// Timing and drawing take turns, because OpenGL takes the GPU from a kernel, or the cores from a loop.
class GpuLock {
 public:
  using Guard = std::unique_lock<std::timed_mutex>;

  // Lets a frame that is waiting go first.
  [[nodiscard]] Guard lock_for_timing();
  // It does not own the lock if a sample that cannot be cut went on for too long. The caller draws all the same.
  [[nodiscard]] Guard lock_for_drawing();
  // The next sample waits for this, whether the frame had its turn or not.
  void end_frame() { frame_waiting_ = false; }

 private:
  std::timed_mutex mutex_;
  std::atomic<bool> frame_waiting_ = false;
};

}  // namespace warpscope
