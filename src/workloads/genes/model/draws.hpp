#pragma once

#include <cmath>
#include <cstdint>

#include "core/random.hpp"

namespace warpscope::genes {

// A counter-based table of random numbers for one purpose. A number depends only on its row and column, so the numbers
// of one run do not depend on how many runs there are.
class Draws {
 public:
  enum class Purpose { weights, starts, search, wiring };

  Draws(std::uint64_t seed, Purpose purpose)
      : stream_(RandomStream(seed).substream(static_cast<std::uint64_t>(purpose))) {}

  // The same table, with its rows numbered from this one.
  [[nodiscard]] Draws from_row(std::uint64_t row) const {
    Draws later = *this;
    later.first_row_ += row;
    return later;
  }

  [[nodiscard]] HOST_DEVICE std::uint64_t bits(std::uint64_t row, std::uint64_t column) const {
    return stream_.bits(((first_row_ + row) << 32 | column) * 0x9e3779b97f4a7c15);
  }

  // Returns a number strictly between 0 and 1, which a float holds exactly.
  [[nodiscard]] HOST_DEVICE float uniform(std::uint64_t row, std::uint64_t column) const {
    return static_cast<float>(static_cast<unsigned>(bits(row, column) >> 40) | 1) * 0x1p-24F;
  }

 private:
  RandomStream stream_;
  std::uint64_t first_row_ = 0;
};

// Returns a run's weight for an entry of GenesProblem::weights. `octaves` is log2(spread), and `uniform` the run's
// draw.
HOST_DEVICE inline float drawn_weight(float entry, float octaves, float uniform) {
  return entry >= 0 ? entry : -entry * exp2f(octaves * uniform);
}

}  // namespace warpscope::genes
