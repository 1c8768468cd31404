#pragma once

#include <chrono>
#include <functional>

namespace warpscope {

// Returns the seconds since some fixed moment. Code that decides by the time takes one, so that a test can give its
// own.
using WallClock = std::function<double()>;

inline double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace warpscope
