#include "engine/warps/find_writer.hpp"

#include <gtest/gtest.h>

#include "simulator/model/host_pointers.hpp"

namespace warpscope::test::find_writer_tests {
namespace {

constexpr Region items{0, 0, 100, 50};
constexpr simulator::Address start = 1 << 20;
constexpr std::int64_t pitch = 512;

// `block_of` says which block stores to an item, and the thread is the item's column.
std::optional<Writer> writer_of(Point item, simulator::Extent grid,
                                const std::function<std::int64_t(Point)>& block_of) {
  const KernelArray array{"out", simulator::pointer_to(start), pitch * items.height, items, {pitch, 4}};
  return find_writer(item, grid, {{"in"}, array}, [&](std::int64_t block) {
    std::vector<simulator::LaneAccess> stores;
    for (std::int64_t y = 0; y < items.height; ++y) {
      for (int x = 0; x < items.width; ++x) {
        if (block_of({x, y}) == block) stores.push_back({start + array.storage.offset({x, y}), 4, block, x});
      }
    }
    return stores;
  });
}

TEST(FindWriter, KnowsTheUsualLayouts) {
  const std::vector<std::pair<simulator::Extent, std::function<std::int64_t(Point)>>> layouts{
      {{7, 7}, [](Point p) { return p.y / 8 * 7 + p.x / 16; }},
      {{7, 7}, [](Point p) { return p.x / 16 * 7 + p.y / 8; }},
      {{2, 3}, [](Point p) { return p.y / 8 % 3 * 2 + p.x / 16 % 2; }},
      {{49}, [](Point p) { return p.y / 8 * 7 + p.x / 16; }},
      {{20}, [](Point p) { return (p.y * 100 + p.x) / 256; }},
      {{7}, [](Point p) { return (p.y * 100 + p.x) / 64 % 7; }},
      {{50}, [](Point p) { return p.y; }},
      {{100}, [](Point p) { return p.x; }}};
  for (std::size_t index = 0; const auto& [grid, block_of] : layouts) {
    SCOPED_TRACE(index++);
    for (const Point item : {Point{0, 0}, Point{99, 49}, Point{37, 29}, Point{64, 8}}) {
      const Writer writer = writer_of(item, grid, block_of).value_or(Writer{-1});
      EXPECT_EQ(writer.block, block_of(item));
      EXPECT_EQ(writer.thread, item.x);
    }
  }
}

TEST(FindWriter, NamesNoBlockThatDoesNotWriteTheItem) {
  EXPECT_FALSE(writer_of({37, 29}, {50}, [](Point p) { return p.y * 7 % 50; }));
  EXPECT_FALSE(writer_of({37, 29}, {50}, [](Point) { return 1; }));
}

}  // namespace
}  // namespace warpscope::test::find_writer_tests
