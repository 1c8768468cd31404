#pragma once

#include <atomic>
#include <mutex>

namespace warpscope {

// Makes a race's timing and the window's drawing take turns. Otherwise OpenGL would take the GPU from a kernel that is
// being timed, or the cores from a host loop. A "turn" is one holding of this lock.
class GpuLock {
 public:
  using Guard = std::unique_lock<std::timed_mutex>;

  // Called by the race. If a frame is waiting to be drawn, this lets it go first.
  [[nodiscard]] Guard lock_for_timing();
  // Called by the window. The wait is limited, so the guard does not own the lock if a sample that cannot be split has
  // gone on for too long. The caller draws in either case.
  [[nodiscard]] Guard lock_for_drawing();
  // Call this after drawing, whether or not the frame got the lock. The next sample waits for it.
  void end_frame() { frame_waiting_ = false; }

 private:
  std::timed_mutex mutex_;
  std::atomic<bool> frame_waiting_ = false;
};

}  // namespace warpscope
