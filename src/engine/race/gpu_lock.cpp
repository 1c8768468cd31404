#include "engine/race/gpu_lock.hpp"

#include <thread>

#include "core/stopwatch.hpp"

namespace warpscope {

using namespace std::chrono_literals;

GpuLock::Guard GpuLock::lock_for_timing() {
  constexpr double patience_seconds = 0.1;  // the window may have been minimised meanwhile
  for (const Stopwatch waited; frame_waiting_ && waited.seconds() < patience_seconds;)
    std::this_thread::sleep_for(200us);
  frame_waiting_ = false;
  return Guard(mutex_);
}

GpuLock::Guard GpuLock::lock_for_drawing() {
  frame_waiting_ = true;
  return {mutex_, 28ms};
}

}  // namespace warpscope
