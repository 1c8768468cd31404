#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/integers.hpp"
#include "workloads/nearest/model/distance.hpp"

// The spatial index of `tuned` and `cpu`, and the rule by which they prune it.
//
// Samples are sorted along a Hilbert curve. Every 32 consecutive samples form a leaf with a bounding box, every 32 of
// those boxes get a box in turn, and so on. A leaf is small where samples are dense and large where they are sparse,
// and an empty region has no nodes at all.
namespace warpscope::nearest {

constexpr int fan_out = 32;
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

// The coordinate of a slot that holds no sample. Such slots pad the last leaf, and replace repeated samples, which can
// never win.
constexpr float nowhere = HUGE_VALF;

struct alignas(16) Box {
  CentredPoint low{nowhere, nowhere};
  CentredPoint high{-nowhere, -nowhere};
};

HOST_DEVICE inline Box box_of(CentredPoint point) { return point.x == nowhere ? Box{} : Box{point, point}; }

HOST_DEVICE inline Box enclosing(Box a, Box b) {
  return {{-larger(-a.low.x, -b.low.x), -larger(-a.low.y, -b.low.y)},
          {larger(a.high.x, b.high.x), larger(a.high.y, b.high.y)}};
}

// The squared distance between two boxes. Rounding is monotonic, so it never exceeds squared_distance() between a point
// of one box and a point of the other.
HOST_DEVICE inline float squared_gap(const Box& a, const Box& b) {
  return squared_length(larger(larger(a.low.x - b.high.x, b.low.x - a.high.x), 0),
                        larger(larger(a.low.y - b.high.y, b.low.y - a.high.y), 0));
}

// A point's position along the Hilbert curve. The whole plane is squeezed into the curve's square, with the grid on the
// middle half of each axis, so that an outlier does not cost the other samples any resolution.
HOST_DEVICE inline std::uint32_t curve_key(CentredPoint point, const Grid& grid) {
  constexpr int side = 1 << (key_bits / 2);
  const float half =
      larger(static_cast<float>(grid.width) * grid.step_x, static_cast<float>(grid.height) * grid.step_y) / 2;
  const auto cell = [half](float place) {
    return static_cast<std::uint32_t>(static_cast<int>((place / (half + fabsf(place)) + 1) * (0.4999F * side)));
  };
  std::uint32_t x = cell(point.x);
  std::uint32_t y = cell(point.y);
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

// Pointers to the tree's arrays, which lie in one allocation of bytes_for() bytes.
struct Tree {
  CentredPoint* points;
  int* numbers;            // the samples' numbers, in the order of the curve
  Box* boxes[box_levels];  // level 0 has a box for each leaf. The children of node n are 32n to 32n + 31

  // The number of boxes at a level, for `count` samples. It includes empty boxes that fill up the last parent.
  HOST_DEVICE static int boxes_at(int level, std::int64_t count) {
    return static_cast<int>(round_up(divide_up(count, std::int64_t{fan_out} << 5 * level), fan_out));
  }

  static std::int64_t bytes_for(std::int64_t count) {
    std::int64_t bytes = std::int64_t{boxes_at(0, count)} * fan_out * std::int64_t{sizeof(CentredPoint) + sizeof(int)};
    for (int level = 0; level < box_levels; ++level) bytes += boxes_at(level, count) * std::int64_t{sizeof(Box)};
    return bytes;
  }

  Tree(std::byte* memory, std::int64_t count) : points(reinterpret_cast<CentredPoint*>(memory)) {
    const int slots = boxes_at(0, count) * fan_out;
    numbers = reinterpret_cast<int*>(points + slots);
    boxes[0] = reinterpret_cast<Box*>(numbers + slots);
    for (int level = 1; level < box_levels; ++level) boxes[level] = boxes[level - 1] + boxes_at(level - 1, count);
  }

  // Copies a sample to its slot, once `numbers` is sorted, and returns its box. A repeat of the sample in the slot
  // before is left out: the sort is stable, so the one with the lower number is kept.
  [[nodiscard]] HOST_DEVICE Box fill_slot(int slot, const Map& map) const {
    CentredPoint point{nowhere, nowhere};
    if (slot < map.count) {
      const CentredPoint sample = map.samples[numbers[slot]];
      const CentredPoint last = slot > 0 ? map.samples[numbers[slot - 1]] : point;
      if (sample.x != last.x || sample.y != last.y) point = sample;
    }
    points[slot] = point;
    return box_of(point);
  }

  // Box number `place` of the level below `level`, or an empty box if that level has too few.
  [[nodiscard]] HOST_DEVICE Box child(int level, int place, int count) const {
    return place < boxes_at(level - 1, count) ? boxes[level - 1][place] : Box{};
  }
};

// Decides which samples a tile of pixels must try. It never drops a sample that wins or ties at any pixel. It drops one
// for either of two reasons:
//
// - The sample is further from the tile than any pixel is from its nearest sample so far. This test prunes well where
//   samples are dense.
// - Another sample, the anchor, is nearer at all four corners of the tile. The points that are nearer to the anchor
//   form a half-plane, so it is then nearer all over the tile. The anchor is the sample nearest to the tile's centre
//   so far. This test prunes well in empty regions.
class TilePruner {
 public:
  HOST_DEVICE explicit TilePruner(Box tile) : tile_(tile) {}

  [[nodiscard]] HOST_DEVICE float squared_from_centre(const Box& box) const {
    const CentredPoint centre{(tile_.low.x + tile_.high.x) / 2, (tile_.low.y + tile_.high.y) / 2};
    return squared_gap(box, {centre, centre});
  }

  // Whether a sample in the box may be the nearest at some pixel.
  [[nodiscard]] HOST_DEVICE bool passes(const Box& box) const {
    const auto lead_at = [&](int i) { return limits_[i] - squared_gap(box, {corner(i), corner(i)}); };
    const float lead = larger(larger(lead_at(0), lead_at(1)), larger(lead_at(2), lead_at(3)));
    return larger(-lead, squared_gap(box, tile_) - reach_) <= 0;
  }

  HOST_DEVICE void offer_anchor(CentredPoint point) {
    constexpr float beyond_rounding = 1 + 0x1p-19F;
    const float squared = squared_from_centre({point, point});
    if (squared >= anchor_squared_) return;
    anchor_squared_ = squared;
    for (int i = 0; i < 4; ++i) limits_[i] = squared_distance(point, corner(i)) * beyond_rounding;
  }

  // `squared` is the largest squared distance from any of the tile's pixels to its nearest sample so far.
  HOST_DEVICE void set_reach(float squared) { reach_ = squared; }

 private:
  [[nodiscard]] HOST_DEVICE CentredPoint corner(int i) const {
    return {i % 2 == 0 ? tile_.low.x : tile_.high.x, i < 2 ? tile_.low.y : tile_.high.y};
  }

  Box tile_;
  float reach_ = FLT_MAX;
  float anchor_squared_ = FLT_MAX;
  float limits_[4] = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX};
};

// The bounding box of a tile's grid points. A tile that overhangs the grid is clipped to it.
HOST_DEVICE inline Box tile_box(const Grid& grid, int column, int row, int columns, int rows) {
  return {{grid.x(column), grid.y(row)},
          {grid.x(std::min(column + columns, grid.width) - 1), grid.y(std::min(row + rows, grid.height) - 1)}};
}

}  // namespace warpscope::nearest
