#pragma once

#include <algorithm>

#include "core/host_device.hpp"

namespace warpscope {

// How many elements met some condition, and the lowest index among them.
struct Tally {
  using Number = unsigned long long;  // the type of CUDA's 64-bit atomics
  static constexpr Number none = ~Number{0};

  Number count = 0;
  Number first = none;
  // For a comparison: the largest error, and the largest share of its tolerance that an error has. Neither is negative.
  double error = 0;
  double share = 0;

  HOST_DEVICE void add(const Tally& other) {
    count += other.count;
    first = std::min(first, other.first);
    error = std::max(error, other.error);
    share = std::max(share, other.share);
  }
};

}  // namespace warpscope
