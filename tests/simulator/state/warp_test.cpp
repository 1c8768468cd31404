#include "simulator/state/warp.hpp"

#include "support/fixtures.hpp"
#include "support/heap.hpp"

namespace warpscope::test {
namespace {

TEST(FramePool, DoesNotGrowWhenItOnlyReceives) {
  const simulator::Routine routine{.rows = 64};
  simulator::Origins origins;
  simulator::FramePool giver;
  simulator::FramePool receiver;
  const auto hand_over = [&] {
    for (int frame = 0; frame < 1000; ++frame) receiver.give_back(giver.take(routine, simulator::all_lanes, origins));
  };
  hand_over();
  const std::int64_t heap = heap_bytes();
  hand_over();
  EXPECT_LT(heap_bytes() - heap, 64 << 10);
}

}  // namespace
}  // namespace warpscope::test
