#pragma once

#include <bit>
#include <cstdint>

namespace warpscope::simulator {

constexpr int warp_size = 32;

// A bit for each lane of a warp.
using LaneMask = std::uint32_t;
constexpr LaneMask all_lanes = ~LaneMask{0};

constexpr LaneMask lane_bit(int lane) { return LaneMask{1} << lane; }
constexpr bool has_lane(LaneMask mask, int lane) { return (mask >> lane & 1) != 0; }
constexpr int first_lane(LaneMask mask) { return std::countr_zero(mask); }

// The lanes of a mask, in rising order: for (const int lane : Lanes{mask}).
struct Lanes {
  LaneMask mask = 0;

  [[nodiscard]] Lanes begin() const { return *this; }
  [[nodiscard]] Lanes end() const { return {}; }
  int operator*() const { return first_lane(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const Lanes&) const = default;
};

// 32 bits for each lane. A 64-bit register is two rows, the low half first. A predicate is 0 or all ones. A value of
// fewer than 32 bits lies in the low bits, and its reader ignores the rest.
struct alignas(32) Row {
  std::uint32_t lanes[warp_size];

  std::uint32_t& operator[](int lane) { return lanes[lane]; }
  const std::uint32_t& operator[](int lane) const { return lanes[lane]; }
};

}  // namespace warpscope::simulator
