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

  HOST_DEVICE void add(const Tally& other) {
    count += other.count;
    first = std::min(first, other.first);
  }
};

}  // namespace warpscope
