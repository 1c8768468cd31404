#pragma once

#include <chrono>
#include <functional>

namespace warpscope {

// A function that returns the seconds since some fixed moment. Code whose decisions depend on the time takes a
// WallClock, so that a test can pass in a fake one.
using WallClock = std::function<double()>;

inline double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace warpscope
