#pragma once

#include <cmath>
#include <cstdint>

#include "engine/data/band.hpp"

// When the cells in view last changed. A tile is one cell, or far out a square of them at least as wide as a pixel.
namespace warpscope::life {

// A bit for each generation that a tile was watched, the latest lowest, and set if it changed then. One more set bit
// marks where they end. All zeros is a tile that was never seen.
struct Changes {
  static constexpr int depth = 60;  // a multiple of the common periods, so that an oscillator's activity is steady
  static constexpr std::uint64_t from_start = std::uint64_t{1} << 63;

  std::uint64_t bits = 0;

  [[nodiscard]] HOST_DEVICE int watched() const {
    std::uint64_t below = bits & ~from_start;
    for (int shift = 1; shift < 64; shift *= 2) below |= below >> shift;
    return count_bits(below >> 1);
  }
  // The generations since it changed or the run started, up to the depth.
  [[nodiscard]] HOST_DEVICE int age() const { return lowest_bit(bits); }
  [[nodiscard]] HOST_DEVICE bool knows_age() const {
    return (bits & from_start) != 0 || age() < watched() || watched() == depth;
  }
  [[nodiscard]] HOST_DEVICE float activity() const {
    return static_cast<float>(count_bits(bits & ~from_start) - 1) / static_cast<float>(watched());
  }
  [[nodiscard]] HOST_DEVICE Changes then(bool changed) const {
    const std::uint64_t moved = bits << 1 | (changed ? 1 : 0);
    const std::uint64_t end = moved >> depth != 0 ? std::uint64_t{1} << depth : 0;
    return {(bits & from_start) | end | (moved & low_bits(depth))};
  }
};

// 1 for a cell that has just changed, and 0 from the depth on. The logarithm spreads out the low ages.
HOST_DEVICE inline float youth(int age) {
  return std::max(1 - logf(static_cast<float>(age + 1)) / logf(Changes::depth + 1), 0.0F);
}

struct WatchedTile {
  std::uint64_t signature;  // of its cells, when they were last seen
  std::uint64_t fresh;      // the next signature, while it is being added up
  Changes changes;
};

// The watched tiles, on the run's side.
struct Recall {
  WatchedTile* tiles = nullptr;
  Region region;  // in tiles
  int shift = 0;  // a tile's side is 2^shift cells
  bool shows_age = false;

  [[nodiscard]] HOST_DEVICE WatchedTile& tile(Point place) const {
    return tiles[(place.y - region.y) * region.width + place.x - region.x];
  }
  [[nodiscard]] HOST_DEVICE Changes at(Point place) const {
    return region.contains(place) ? tile(place).changes : Changes{};
  }
};

}  // namespace warpscope::life
