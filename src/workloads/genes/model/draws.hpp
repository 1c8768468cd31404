#pragma once

#include <cstdint>

#include "core/integers.hpp"

namespace warpscope::genes {

// Random numbers by counter: any thread can draw any of them, and a run's own do not depend on how many runs there are.
class Draws {
 public:
  enum class Purpose { weights, starts, search, wiring };

  Draws(std::uint64_t seed, Purpose purpose) : key_(scramble(scramble(seed) + static_cast<std::uint64_t>(purpose))) {}

  [[nodiscard]] HOST_DEVICE std::uint64_t bits(std::uint64_t row, std::uint64_t column) const {
    return scramble(key_ + (row << 32 | column) * 0x9e3779b97f4a7c15);
  }

  // Between 0 and 1, and never either. It is exact in a float.
  [[nodiscard]] HOST_DEVICE float uniform(std::uint64_t row, std::uint64_t column) const {
    return static_cast<float>(static_cast<unsigned>(bits(row, column) >> 40) | 1) * 0x1p-24F;
  }

 private:
  std::uint64_t key_;
};

}  // namespace warpscope::genes
