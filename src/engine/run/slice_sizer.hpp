#pragma once

#include <algorithm>
#include <cstdint>

namespace warpscope {

// Sizes a run's next slice by its last ones. The first asks for the least that the run can do.
class SliceSizer {
 public:
  [[nodiscard]] std::int64_t items_for(double seconds) const {
    return static_cast<std::int64_t>(items_per_second_ * allowance(seconds));
  }

  // After a slice that was sized for `seconds`.
  void record(double seconds, std::int64_t items, double lasted) {
    if (items <= 0 || lasted <= 0) return;
    fewest_items_ = std::min(fewest_items_, items);
    const bool was_least = items > items_for(seconds) && items / 2 <= fewest_items_;
    // A slice that the target cut short is mostly overhead, and must not shrink the next.
    const double rate = static_cast<double>(items) / lasted;
    if (rate > items_per_second_ || lasted > allowance(seconds)) items_per_second_ = rate;

    // The overhead rises while another program uses the card. Only a small slice can show that it has fallen again.
    constexpr int slices_trusted = 64;
    shortest_ = shortest_ > 0 ? std::min(shortest_, lasted) : lasted;
    slices_since_least_ = was_least ? 0 : std::min(slices_since_least_ + 1, slices_trusted);
    overhead_ = was_least ? lasted : std::min(overhead_, lasted);
    if (slices_since_least_ == slices_trusted) overhead_ = shortest_;
  }

 private:
  // A run whose launches and waits alone take longer than `seconds` would never get past its least, so they come on
  // top. It may go by whole rows, so there must also be time to try twice as many.
  [[nodiscard]] double allowance(double seconds) const {
    constexpr double longest_try = 0.04;
    return std::max(seconds + overhead_, std::min(2.5 * overhead_, longest_try));
  }

  double items_per_second_ = 0;
  std::int64_t fewest_items_ = INT64_MAX;
  double shortest_ = 0;
  double overhead_ = 0;
  int slices_since_least_ = 0;
};

}  // namespace warpscope
