#include "engine/model/decomposition.hpp"

#include "engine/compare/placement.hpp"
#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

TEST(Decomposition, TwoDimensionalBlocksHaveWarpsAlongTheirRows) {
  const Owner wide = in_blocks({1000, 100}, {128, 2}).owner({310, 77});
  EXPECT_EQ(wide.block, (Point{2, 38}));
  EXPECT_EQ(wide.thread, (Point{54, 1}));
  EXPECT_EQ(wide.block_part, (Region{256, 76, 128, 2}));
  EXPECT_EQ(wide.warp_part, (Region{288, 77, 32, 1}));
  EXPECT_EQ(in_blocks({1000, 100}, {8, 8}).owner({310, 77}).warp_part, (Region{304, 76, 8, 4}));
  EXPECT_EQ(in_blocks({1000, 100}, {128, 2}).summary, "8×50 blocks of 128×2 threads");
}

TEST(Decomposition, ALineOfBlocksWrapsRoundTheRows) {
  const Owner owner = in_line({100, 10}, 64, 2).owner({35, 1});
  EXPECT_EQ(owner.block, (Point{1, 0}));
  EXPECT_EQ(owner.thread, (Point{7, 0}));
  EXPECT_EQ(owner.block_part, (Region{28, 1, 72, 1}));
  EXPECT_EQ(owner.warp_part, (Region{28, 1, 32, 1}));
  EXPECT_EQ(in_strides({100, 10}, 3, 64).owner({60, 2}).block, (Point{1, 0}));
  EXPECT_EQ(as_launched({100, 10}, {{2, 1, 1}, {256, 1, 1}}, 1000).summary, "2 blocks of 256 threads, 2 items each");
}

TEST(Decomposition, BlocksStartAgainInEachStreamsBand) {
  const Decomposition decomposition = on_streams(in_blocks({64, 5}, {32, 4}), {{0, 0, 64, 5}, {0, 5, 64, 5}});
  EXPECT_EQ(decomposition.owner({40, 4}).block_part, (Region{32, 4, 32, 1}));
  EXPECT_EQ(decomposition.owner({40, 6}).block, (Point{1, 0}));
  EXPECT_EQ(decomposition.owner({40, 6}).thread, (Point{8, 1}));
  EXPECT_EQ(decomposition.owner({40, 6}).block_part, (Region{32, 5, 32, 4}));
}

TEST(Decomposition, AnOffsetIsSpeltOutWithItsPitch) {
  EXPECT_EQ((Storage{512, 1}.spell_out({310, 77})), "byte 39,734 = 77 × pitch 512 + 310 × 1");
  EXPECT_EQ((Storage{64, 8, 64, 128, "packed"}.spell_out({310, 2})), "byte 288 = 128 + 2 × pitch 64 + 4 × 8; packed");
}

TEST(Placement, PlanesLieOnTopOfEachOther) {
  const Region world{0, 0, 10, 4};
  const std::vector<Placement> placed = place_fields({{0, 0, 10, 12}, {0, 0, 3, 1}}, true, world, world);
  EXPECT_EQ(placed[0].centre_of({7, 9}), glm::dvec2(7.5, 1.5));
  EXPECT_EQ(placed[0].element_at({7.9, 1.1}, 2), (Point{7, 9}));
  EXPECT_EQ(placed[0].element_at({7.9, 4.1}), std::nullopt);
  EXPECT_TRUE(placed[1].bounds.empty());
}

TEST(Placement, FieldsThatThePictureDoesNotShowLieSideBySide) {
  const Region room{-100, -50, 200, 100};
  const std::vector<Placement> placed = place_fields({{0, 0, 8, 700}, {0, 0, 1, 700}}, false, room, room);
  for (const Placement& each : placed) {
    const Point last{each.bounds.width - 1, 699};
    EXPECT_EQ(each.element_at(each.centre_of(last)), last);
    EXPECT_TRUE(room.contains({std::llround(each.centre_of(last).x), std::llround(each.centre_of(last).y)}));
  }
  EXPECT_LT(placed[0].to_world({8, 0}).x, placed[1].corner.x);
}

}  // namespace
}  // namespace warpscope::test
