#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "simulator/model/lanes.hpp"

namespace warpscope::simulator {

constexpr std::uint32_t bank_count = 32;
constexpr std::uint32_t bank_bytes = 4;

struct SharedCost {
  int wavefronts = 0;
  int conflicts = 0;
};

// The number of distinct words in the busiest bank. Accesses are aligned, so the further words of a wide one meet in
// the next banks just as its first word does, and only that is counted.
inline int wavefronts_of_group(const Row& words, LaneMask lanes) {
  std::array<std::uint32_t, bank_count> word_in_bank;
  int wavefronts = 0;
  // Each pass serves one word in each bank, and all the lanes that want it.
  for (; lanes != 0; ++wavefronts) {
    for (const int lane : Lanes{lanes}) word_in_bank[words[lane] % bank_count] = words[lane];
    for (const int lane : Lanes{lanes})
      lanes ^= static_cast<LaneMask>(word_in_bank[words[lane] % bank_count] == words[lane]) << lane;
  }
  return wavefronts;
}

// What it costs for each of `lanes` to access `bytes` at its offset in shared memory.
inline SharedCost shared_cost(const Row& offsets, LaneMask lanes, std::uint32_t bytes) {
  const Row words = row_of([&](int lane) { return offsets[lane] / bank_bytes; });
  const int group_size = warp_size / static_cast<int>(std::max(bytes / bank_bytes, 1U));
  SharedCost cost;
  for (int first = 0; first < warp_size; first += group_size) {
    const LaneMask group = lanes & (all_lanes >> (warp_size - group_size) << first);
    if (group == 0) continue;
    // Words that lie within 32 of the first cannot share a bank, and most requests are like that.
    const std::uint32_t lowest = words[first_lane(group)];
    const bool compact = (group & lanes_where([&](int lane) { return words[lane] - lowest >= bank_count; })) == 0;
    const int wavefronts = compact ? 1 : wavefronts_of_group(words, group);
    cost.wavefronts += wavefronts;
    cost.conflicts += wavefronts - 1;
  }
  return cost;
}

}  // namespace warpscope::simulator
