#pragma once

#include <cstdint>

#include "core/stopwatch.hpp"

namespace warpscope::ui {

// Measures how fast a counter rises. The rate is averaged over half a second, so that it is steady enough to read.
class RateMeter {
 public:
  void observe(std::int64_t count) {
    constexpr double averaging_seconds = 0.5;
    const double seconds = since_.seconds();
    if (count >= start_ && seconds < averaging_seconds) return;
    if (count >= start_) per_second_ = static_cast<double>(count - start_) / seconds;
    restart(count);
  }

  void restart(std::int64_t count) {
    start_ = count;
    since_ = {};
  }

  [[nodiscard]] double per_second() const { return per_second_; }

 private:
  Stopwatch since_;
  std::int64_t start_ = 0;
  double per_second_ = 0;
};

}  // namespace warpscope::ui
