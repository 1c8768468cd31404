#pragma once

#include <cstdint>

#include "core/host_device.hpp"

namespace warpscope {

HOST_DEVICE constexpr std::int64_t divide_up(std::int64_t value, std::int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

HOST_DEVICE constexpr std::int64_t round_up(std::int64_t value, std::int64_t multiple) {
  return divide_up(value, multiple) * multiple;
}

// A word whose lowest `count` bits are set. Counts outside 0..64 saturate.
HOST_DEVICE constexpr std::uint64_t low_bits(std::int64_t count) {
  if (count <= 0) return 0;
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

// A word whose bits in [begin, end) are set. Either limit may lie outside 0..64.
HOST_DEVICE constexpr std::uint64_t bit_range(std::int64_t begin, std::int64_t end) {
  return low_bits(end) & ~low_bits(begin);
}

HOST_DEVICE inline int count_bits(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  return __builtin_popcountll(word);
#endif
}

// The place of the lowest set bit, or 64 if there is none.
HOST_DEVICE inline int lowest_bit(std::uint64_t word) { return count_bits(~word & (word - 1)); }

}  // namespace warpscope
