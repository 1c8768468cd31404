#pragma once

#include <algorithm>
#include <cstdint>

namespace warpscope {

// Chooses the number of items in a run's next slice, from how long the earlier slices took. The first slice asks for no
// items, so the run does the least work that it can.
class SliceSizer {
 public:
  [[nodiscard]] std::int64_t items_for(double seconds) const {
    return static_cast<std::int64_t>(items_per_second_ * allowance(seconds));
  }

  // Call this after a slice that was sized for `seconds`, did `items` items, and took `lasted` seconds.
  void record(double seconds, std::int64_t items, double lasted) {
    if (items <= 0 || lasted <= 0) return;
    fewest_items_ = std::min(fewest_items_, items);
    // A run that did more than it was asked, and about as little as it ever has, did its smallest possible slice.
    const bool was_least = items > items_for(seconds) && items / 2 <= fewest_items_;
    // A slice that ended early at its target step is mostly overhead. So the rate is lowered only after an overrun.
    const double rate = static_cast<double>(items) / lasted;
    if (rate > items_per_second_ || lasted > allowance(seconds)) items_per_second_ = rate;

    // The overhead rises while another program uses the GPU, and only a small slice can show that it has fallen again.
    // So after many slices with no smallest one, the estimate goes back to the shortest time that was ever seen.
    constexpr int slices_trusted = 64;
    shortest_ = shortest_ > 0 ? std::min(shortest_, lasted) : lasted;
    slices_since_least_ = was_least ? 0 : std::min(slices_since_least_ + 1, slices_trusted);
    overhead_ = was_least ? lasted : std::min(overhead_, lasted);
    if (slices_since_least_ == slices_trusted) overhead_ = shortest_;
  }

 private:
  // The time that a slice may take. The overhead is added to `seconds`, or else a run whose launches and waits alone
  // take longer than `seconds` would never get beyond its smallest slice. A run may also work in whole rows, so there
  // must be time to try a slice of twice the smallest size.
  [[nodiscard]] double allowance(double seconds) const {
    constexpr double longest_try = 0.04;
    return std::max(seconds + overhead_, std::min(2.5 * overhead_, longest_try));
  }

  double items_per_second_ = 0;
  std::int64_t fewest_items_ = INT64_MAX;
  double shortest_ = 0;  // the seconds of the shortest slice so far
  double overhead_ = 0;  // the estimated seconds of the smallest possible slice
  int slices_since_least_ = 0;
};

}  // namespace warpscope
