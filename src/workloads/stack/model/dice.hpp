#pragma once

#include <cstdint>

#include "core/integers.hpp"

namespace warpscope::stack {

// Random numbers that depend only on what they are for, so that any thread may draw them.
class Dice {
 public:
  Dice(std::uint64_t seed, std::uint64_t first, std::uint64_t second)
      : state_(scramble(scramble(scramble(seed) + first) + second)) {}

  std::uint64_t bits() { return scramble(state_++); }
  bool one_in(std::uint64_t count) { return bits() % count == 0; }
  double uniform() { return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53; }

  // Nearly normal, as the sum of four uniform numbers.
  double normal() {
    const std::uint64_t word = bits();
    const auto sum = static_cast<int>((word & 65535) + (word >> 16 & 65535) + (word >> 32 & 65535) + (word >> 48));
    return (sum - 2 * 65535) / 37837.0;
  }

 private:
  std::uint64_t state_;
};

}  // namespace warpscope::stack
