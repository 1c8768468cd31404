#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include "simulator/model/lanes.hpp"

// Moves a warp's values between memory and a buffer in which they lie lane after lane.
namespace warpscope::simulator {

constexpr std::uint32_t most_access_bytes = 16;

struct alignas(32) LaneData : std::array<std::byte, std::size_t{most_access_bytes} * warp_size> {};

constexpr auto all_defined = [] {
  LaneData ones{};
  ones.fill(std::byte{0xff});
  return ones;
}();

// Calls `visit(lane, size)` for each lane, with the size as a constant, so that each copy is one instruction.
template <class Visit>
[[gnu::always_inline]] inline void for_each_lane(LaneMask lanes, std::uint32_t bytes, Visit visit) {
  const auto loop = [&](auto size) {
    if (lanes == all_lanes) {
#pragma GCC unroll 8
      for (int lane = 0; lane < warp_size; ++lane) visit(lane, size);
    } else {
      for (const int lane : Lanes{lanes}) visit(lane, size);
    }
  };
  switch (bytes) {
    case 1: return loop(std::integral_constant<std::size_t, 1>{});
    case 2: return loop(std::integral_constant<std::size_t, 2>{});
    case 4: return loop(std::integral_constant<std::size_t, 4>{});
    case 8: return loop(std::integral_constant<std::size_t, 8>{});
    default: return loop(std::integral_constant<std::size_t, most_access_bytes>{});
  }
}

// Where each of some lanes accesses a piece of memory. The loops capture by value, or the compiler would have to assume
// that each byte they store changes what they captured.
struct Footprint {
  const Row& offsets;
  LaneMask lanes;
  std::uint32_t bytes;

  void gather(std::byte* values, const std::byte* memory) const {
    for_each_lane(lanes, bytes, [=, at = offsets.lanes](int lane, auto size) {
      std::memcpy(values + lane * size, memory + at[lane], size);
    });
  }

  void scatter(std::byte* memory, const std::byte* values) const {
    for_each_lane(lanes, bytes, [=, at = offsets.lanes](int lane, auto size) {
      std::memcpy(memory + at[lane], values + lane * size, size);
    });
  }

  // Like scatter(), and returns the lanes that changed nothing.
  LaneMask overwrite(std::byte* memory, const std::byte* values) const {
    LaneMask unchanged = 0;
    for_each_lane(lanes, bytes, [=, &unchanged, at = offsets.lanes](int lane, auto size) {
      unchanged |= static_cast<LaneMask>(std::memcmp(memory + at[lane], values + lane * size, size) == 0) << lane;
      std::memcpy(memory + at[lane], values + lane * size, size);
    });
    return unchanged;
  }

  [[nodiscard]] bool is_all_set(const std::byte* memory) const {
    std::uint64_t clear_bits = 0;
    for_each_lane(lanes, bytes, [=, &clear_bits, at = offsets.lanes](int lane, auto size) {
      std::array<std::uint64_t, 2> words{~std::uint64_t{0}, ~std::uint64_t{0}};
      std::memcpy(words.data(), memory + at[lane], size);
      clear_bits |= ~(words[0] & words[1]);
    });
    return clear_bits == 0;
  }
};

}  // namespace warpscope::simulator
