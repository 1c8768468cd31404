#include "simulator/memory/race_cells.hpp"

#include <gmock/gmock.h>

#include "core/random.hpp"

namespace warpscope::test::race_cells {
namespace {

using namespace simulator;

struct Touch {
  int block;
  int thread;
  Time barriers;  // that its block had passed
  AccessKind kind;
  std::uint32_t offset;
  std::uint32_t bytes;
};

bool race_by_definition(const Touch& a, const Touch& b) {
  const bool overlap = a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes;
  const bool ordered = a.block == b.block && (a.thread == b.thread || a.barriers != b.barriers);
  return overlap && !ordered && (a.kind == AccessKind::write || b.kind == AccessKind::write);
}

// The cells keep three records, where the definition looks at every pair. Both must see the first race at once.
TEST(RaceCells, FindTheFirstRaceOfRandomAccessesAndNoneBefore) {
  WorkLog works;
  RecordLayout& layout = works.begin({}).layout;
  layout = {.base = layout.base, .block_shift = 8, .line_shift = 10, .time_shift = 10};
  const Releases releases;
  RandomSequence random{RandomStream(7)};
  int long_trials = 0;

  for (int trial = 0; trial < 5000; ++trial) {
    RaceCells cells;
    cells.reset(32, false);
    std::array<Viewpoint, 2> blocks;
    std::vector<Touch> earlier;
    std::vector<Race> races;
    while (races.empty() && earlier.size() < 60) {
      const int block = random.one_in(12) ? 1 : 0;
      if (random.one_in(3)) ++blocks[block].barrier;
      const std::uint32_t bytes = random.one_in(20) ? 32 : 1U << random.bits() % 5;
      const Touch touch{block,
                        static_cast<int>(random.bits() % 3 * 20),
                        blocks[block].barrier,
                        random.one_in(6) ? AccessKind::write : AccessKind::read,
                        static_cast<std::uint32_t>(random.bits() % 32 / bytes * bytes),
                        bytes};
      cells.access(
          {broadcast(touch.offset), 1, bytes, layout.record(touch.barriers, 0, block, touch.thread, touch.kind)},
          {works, releases, blocks[block]}, races);
      const bool expected =
          std::ranges::any_of(earlier, [&](const Touch& each) { return race_by_definition(each, touch); });
      ASSERT_EQ(!races.empty(), expected) << "trial " << trial << ", access " << earlier.size();
      earlier.push_back(touch);
    }
    if (earlier.size() > 20) ++long_trials;
  }
  EXPECT_GT(long_trials, 500);
}

}  // namespace
}  // namespace warpscope::test::race_cells
