#pragma once

#include <cmath>
#include <cstdint>

#include "engine/data/band.hpp"

// Records when the cells in view changed, to colour them by age or activity. A tile here is one cell or, when the view
// is zoomed out, a square of cells that is at least as wide as a pixel.
namespace warpscope::life {

// One tile's history. There is a bit for each generation that the tile was watched, with the latest in bit 0, and it is
// set if the tile changed in that generation. One more set bit above them marks the end of the history. A tile that has
// never been seen is all zeros.
struct Changes {
  static constexpr int depth = 60;  // a multiple of the common periods, so that an oscillator's activity is steady
  static constexpr std::uint64_t from_start = std::uint64_t{1} << 63;  // set if the history began with the run

  std::uint64_t bits = 0;

  [[nodiscard]] HOST_DEVICE int watched() const {
    std::uint64_t below = bits & ~from_start;
    for (int shift = 1; shift < 64; shift *= 2) below |= below >> shift;
    return count_bits(below >> 1);
  }
  // The generations since the tile changed or the run started, up to `depth`.
  [[nodiscard]] HOST_DEVICE int age() const { return lowest_bit(bits); }
  [[nodiscard]] HOST_DEVICE bool knows_age() const {
    return (bits & from_start) != 0 || age() < watched() || watched() == depth;
  }
  [[nodiscard]] HOST_DEVICE float activity() const {
    return static_cast<float>(count_bits(bits & ~from_start) - 1) / static_cast<float>(watched());
  }
  // Returns the history with one more generation added.
  [[nodiscard]] HOST_DEVICE Changes then(bool changed) const {
    const std::uint64_t moved = bits << 1 | (changed ? 1 : 0);
    const std::uint64_t end = moved >> depth != 0 ? std::uint64_t{1} << depth : 0;
    return {(bits & from_start) | end | (moved & low_bits(depth))};
  }
};

// Returns 1 for a cell that has just changed, falling to 0 at an age of Changes::depth. The logarithm spreads out the
// low ages.
HOST_DEVICE inline float youth(int age) {
  return std::max(1 - logf(static_cast<float>(age + 1)) / logf(Changes::depth + 1), 0.0F);
}

struct WatchedTile {
  std::uint64_t signature;  // a hash of the tile's cells when they were last seen
  std::uint64_t fresh;      // the next signature, while it is being added up
  Changes changes;
};

// A view of the rectangle of watched tiles, which are in the memory of the host or the device, wherever the run is.
struct ChangeMap {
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
