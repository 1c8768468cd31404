#include "engine/warps/touches.hpp"

#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

using simulator::Step;

// Every lane accesses a word, `stride` bytes after the last lane's.
Step strided(Step::Kind kind, ptx::Space space, simulator::Address first, int stride, int cost) {
  Step step{.kind = kind, .space = space, .lanes = ~0U, .bytes = 4, .cost = cost};
  for (simulator::Address lane = 0; lane < simulator::warp_size; ++lane) {
    step.addresses.at(lane) = first + lane * stride;
    step.values.at(lane) = lane % 2;
  }
  return step;
}

TEST(Touches, ASectorHasTheBytesThatLanesAskedFor) {
  const Step shifted = strided(Step::Kind::load, ptx::Space::global, 1028, 4, 5);
  const std::vector<Sector> sectors = sectors_of(shifted);
  ASSERT_EQ(sectors.size(), 5);
  EXPECT_EQ(sectors.front().address, 1024);
  EXPECT_EQ(sectors.front().used, 0xfffffff0);
  EXPECT_EQ(sectors.back().used, 0xf);
  EXPECT_EQ(cost_of(shifted), "5 sectors, 128 of 160 bytes used");
  EXPECT_EQ(cost_of(strided(Step::Kind::load, ptx::Space::global, 1024, 0, 1)), "1 sector, 4 of 32 bytes used");
}

TEST(Touches, ABankHasItsDistinctWords) {
  const Step column = strided(Step::Kind::load, ptx::Space::shared, 4, 128, 32);
  EXPECT_EQ(words_in_banks(column).at(1).size(), 32);
  EXPECT_EQ(cost_of(column), "31 bank conflicts");
  const Step broadcast = strided(Step::Kind::load, ptx::Space::shared, 8, 0, 1);
  EXPECT_THAT(words_in_banks(broadcast).at(2), ::testing::ElementsAre(2));
  EXPECT_EQ(cost_of(broadcast), "no bank conflict");
}

TEST(Touches, TheTileFillsAsTheWarpsStoreSideBySide) {
  const auto store = [](int warp, simulator::Address row) {
    Step step = strided(Step::Kind::store, ptx::Space::shared, 128 * row, 4, 1);
    step.warp = warp;
    return step;
  };
  const WarpReplay replay{.block = {64, 1, 1},
                          .steps = {store(0, 0), store(0, 2), {.kind = Step::Kind::barrier}},
                          .others = {store(1, 1), store(1, 3), store(1, 4)}};
  const auto written_rows = [&](std::size_t step) {
    const SharedTile tile = shared_tile_at(replay, step);
    return (std::ssize(tile.cells) - std::ranges::count(tile.cells, SharedTile::Cell::unwritten)) / tile.columns;
  };
  EXPECT_EQ(written_rows(0), 2);
  EXPECT_EQ(written_rows(1), 4);
  EXPECT_EQ(written_rows(2), 5);
  EXPECT_THAT(shared_tile_at(replay, 0).cells[1], SharedTile::Cell::other);
  EXPECT_THAT(shared_tile_at(replay, 0).cells[2], SharedTile::Cell::zero);
}

}  // namespace
}  // namespace warpscope::test
