#pragma once

#include <bit>
#include <cstdint>

namespace warpscope::simulator {

constexpr int warp_size = 32;
// Global memory moves in sectors of this size.
constexpr std::uint32_t sector_bytes = 32;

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

// The three functions below are written without branches or shifts, so that the compiler vectorises them.
constexpr Row lane_bits = [] {
  Row row{};
  for (int lane = 0; lane < warp_size; ++lane) row.lanes[lane] = lane_bit(lane);
  return row;
}();

template <class Test>
LaneMask lanes_where(Test test) {
  LaneMask mask = 0;
#pragma GCC unroll 1
  for (int lane = 0; lane < warp_size; ++lane) mask |= lane_bits[lane] & -static_cast<LaneMask>(test(lane));
  return mask;
}

template <class Value>
Row row_of(Value value_of_lane) {
  Row row;
#pragma GCC unroll 1
  for (int lane = 0; lane < warp_size; ++lane) row[lane] = static_cast<std::uint32_t>(value_of_lane(lane));
  return row;
}

inline void copy_lanes(Row& to, const Row& from, LaneMask lanes) {
  to = row_of([&](int lane) {
    const std::uint32_t taken = -static_cast<std::uint32_t>((lanes & lane_bits[lane]) != 0);
    return (from[lane] & taken) | (to[lane] & ~taken);
  });
}

inline Row broadcast(std::uint32_t value) {
  return row_of([value](int /*lane*/) { return value; });
}

}  // namespace warpscope::simulator
