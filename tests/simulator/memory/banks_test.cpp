#include "simulator/memory/banks.hpp"

#include <gmock/gmock.h>

#include <set>

#include "core/random.hpp"

namespace warpscope::test::banks {
namespace {

using namespace simulator;

// The rule as the manual states it, word by word.
int wavefronts_by_the_rule(const Row& offsets, LaneMask lanes, std::uint32_t bytes) {
  const int group_size = std::min(32, 128 / static_cast<int>(bytes));
  int wavefronts = 0;
  for (int first = 0; first < 32; first += group_size) {
    std::array<std::set<std::uint32_t>, 32> words_in_bank;
    for (int lane = first; lane < first + group_size; ++lane) {
      for (std::uint32_t byte = offsets[lane]; has_lane(lanes, lane) && byte < offsets[lane] + bytes; ++byte)
        words_in_bank[byte / 4 % 32].insert(byte / 4);
    }
    wavefronts += static_cast<int>(std::ranges::max(words_in_bank, {}, &std::set<std::uint32_t>::size).size());
  }
  return wavefronts;
}

TEST(Banks, TheQuickCountFollowsTheRule) {
  RandomSequence random{RandomStream(1)};
  for (int trial = 0; trial < 3000; ++trial) {
    const std::uint32_t bytes = 1U << random.bits() % 5;
    const std::uint64_t elements = 1U << random.bits() % 11;
    const auto lanes = random.one_in(2) ? all_lanes : static_cast<LaneMask>(random.bits());
    const Row offsets = row_of([&](int /*lane*/) { return random.bits() % elements * bytes; });
    ASSERT_EQ(shared_cost(offsets, lanes, bytes).wavefronts, wavefronts_by_the_rule(offsets, lanes, bytes)) << trial;
  }
}

}  // namespace
}  // namespace warpscope::test::banks
