#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/integers.hpp"
#include "workloads/nearest/model/distance.hpp"

// The spatial index of `tuned` and `cpu`, and the rule by which they prune it.
//
// Samples are sorted along a Hilbert curve. Each 32 in a row get a bounding box, as do each 32 boxes, and so on. A leaf
// is small where samples are dense and large where they are sparse, and an empty corner has no nodes at all.
namespace warpscope::nearest {

constexpr int fan = 32;
constexpr int box_levels = 4;  // room for 32⁵ samples
constexpr int key_bits = 24;

// On the host this form vectorises, and fmaxf does not.
HOST_DEVICE inline float larger(float a, float b) {
#ifdef __CUDA_ARCH__
  return fmaxf(a, b);
#else
  return a < b ? b : a;
#endif
}

// It pads the last leaf, and stands in for a repeated sample, which can never win.
constexpr float nowhere = HUGE_VALF;

struct alignas(16) Box {
  Spot low{nowhere, nowhere};
  Spot high{-nowhere, -nowhere};
};

HOST_DEVICE inline Box box_of(Spot spot) { return spot.x == nowhere ? Box{} : Box{spot, spot}; }

HOST_DEVICE inline Box enclosing(Box a, Box b) {
  return {{-larger(-a.low.x, -b.low.x), -larger(-a.low.y, -b.low.y)},
          {larger(a.high.x, b.high.x), larger(a.high.y, b.high.y)}};
}

// Rounding is monotonic, so this never exceeds the squared_distance() of a point of each box.
HOST_DEVICE inline float squared_gap(const Box& a, const Box& b) {
  return squared_length(larger(larger(a.low.x - b.high.x, b.low.x - a.high.x), 0),
                        larger(larger(a.low.y - b.high.y, b.low.y - a.high.y), 0));
}

// The place along the curve. The whole plane is squeezed into the curve's square, with the grid on its middle half, so
// a stray sample costs the others no resolution.
HOST_DEVICE inline std::uint32_t curve_key(Spot spot, const Grid& grid) {
  constexpr int side = 1 << (key_bits / 2);
  const float half =
      larger(static_cast<float>(grid.width) * grid.step_x, static_cast<float>(grid.height) * grid.step_y) / 2;
  const auto cell = [half](float place) {
    return static_cast<std::uint32_t>(static_cast<int>((place / (half + fabsf(place)) + 1) * (0.4999F * side)));
  };
  std::uint32_t x = cell(spot.x);
  std::uint32_t y = cell(spot.y);
  std::uint32_t key = 0;
  for (int bit = key_bits / 2 - 1; bit >= 0; --bit) {
    const std::uint32_t right = x >> bit & 1;
    const std::uint32_t up = y >> bit & 1;
    key = key << 2 | (3 * right ^ up);
    // In the two lower quarters the curve is mirrored, each in one diagonal.
    const std::uint32_t change = (x ^ y ^ (0 - right)) & (up - 1);
    x ^= change;
    y ^= change;
  }
  return key;
}

struct Tree {
  Spot* spots;
  int* numbers;            // of the samples, in the order of the curve
  Box* boxes[box_levels];  // level 0 has one for each leaf. The children of a node n are 32n to 32n + 31

  // With empty ones to fill the last parent.
  HOST_DEVICE static int boxes_at(int level, std::int64_t count) {
    return static_cast<int>(round_up(divide_up(count, std::int64_t{fan} << 5 * level), fan));
  }

  static std::int64_t bytes_for(std::int64_t count) {
    std::int64_t bytes = std::int64_t{boxes_at(0, count)} * fan * std::int64_t{sizeof(Spot) + sizeof(int)};
    for (int level = 0; level < box_levels; ++level) bytes += boxes_at(level, count) * std::int64_t{sizeof(Box)};
    return bytes;
  }

  Tree(std::byte* memory, std::int64_t count) : spots(reinterpret_cast<Spot*>(memory)) {
    const int slots = boxes_at(0, count) * fan;
    numbers = reinterpret_cast<int*>(spots + slots);
    boxes[0] = reinterpret_cast<Box*>(numbers + slots);
    for (int level = 1; level < box_levels; ++level) boxes[level] = boxes[level - 1] + boxes_at(level - 1, count);
  }

  // Copies a sample to its slot, once `numbers` is sorted. The sort is stable, so a repeat comes after its original.
  [[nodiscard]] HOST_DEVICE Box fill_slot(int slot, const Map& map) const {
    Spot spot{nowhere, nowhere};
    if (slot < map.count) {
      const Spot sample = map.samples[numbers[slot]];
      const Spot last = slot > 0 ? map.samples[numbers[slot - 1]] : spot;
      if (sample.x != last.x || sample.y != last.y) spot = sample;
    }
    spots[slot] = spot;
    return box_of(spot);
  }

  // A box of the level below `level`, which is empty past that level's end.
  [[nodiscard]] HOST_DEVICE Box child(int level, int place, int count) const {
    return place < boxes_at(level - 1, count) ? boxes[level - 1][place] : Box{};
  }
};

// Decides which samples a tile of pixels must try. It drops a sample on either of two grounds, and never one that wins
// or ties at any pixel:
//
// - It is further from the tile than any pixel's nearest sample so far. That is sharp where samples are dense.
// - The anchor, the sample nearest to the tile's centre so far, is nearer at all four corners. The points that are
//   nearer to the anchor form a half-plane, so it is then nearer all over the tile. That is sharp in empty regions.
class Sieve {
 public:
  HOST_DEVICE explicit Sieve(Box tile) : tile_(tile) {}

  [[nodiscard]] HOST_DEVICE float squared_from_centre(const Box& box) const {
    const Spot centre{(tile_.low.x + tile_.high.x) / 2, (tile_.low.y + tile_.high.y) / 2};
    return squared_gap(box, {centre, centre});
  }

  // Whether a sample in the box may be the nearest at some pixel.
  [[nodiscard]] HOST_DEVICE bool passes(const Box& box) const {
    const auto lead_at = [&](int i) { return limits_[i] - squared_gap(box, {corner(i), corner(i)}); };
    const float lead = larger(larger(lead_at(0), lead_at(1)), larger(lead_at(2), lead_at(3)));
    return larger(-lead, squared_gap(box, tile_) - reach_) <= 0;
  }

  HOST_DEVICE void offer_anchor(Spot spot) {
    constexpr float beyond_rounding = 1 + 0x1p-19F;
    const float squared = squared_from_centre({spot, spot});
    if (squared >= anchor_squared_) return;
    anchor_squared_ = squared;
    for (int i = 0; i < 4; ++i) limits_[i] = squared_distance(spot, corner(i)) * beyond_rounding;
  }

  // The largest squared distance among the tile's pixels.
  HOST_DEVICE void set_reach(float squared) { reach_ = squared; }

 private:
  [[nodiscard]] HOST_DEVICE Spot corner(int i) const {
    return {i % 2 == 0 ? tile_.low.x : tile_.high.x, i < 2 ? tile_.low.y : tile_.high.y};
  }

  Box tile_;
  float reach_ = FLT_MAX;
  float anchor_squared_ = FLT_MAX;
  float limits_[4] = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX};
};

// The grid points of a tile, as far as it lies on the grid.
HOST_DEVICE inline Box tile_box(const Grid& grid, int column, int row, int columns, int rows) {
  return {{grid.x(column), grid.y(row)},
          {grid.x(std::min(column + columns, grid.width) - 1), grid.y(std::min(row + rows, grid.height) - 1)}};
}

}  // namespace warpscope::nearest
