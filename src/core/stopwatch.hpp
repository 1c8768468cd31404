#pragma once

#include <chrono>

namespace warpscope {

// Measures the wall-clock time since its construction. Assign {} to restart it.
class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return std::chrono::duration<double>(SteadyClock::now() - start_).count(); }

 private:
  using SteadyClock = std::chrono::steady_clock;
  SteadyClock::time_point start_ = SteadyClock::now();
};

}  // namespace warpscope
