#include <random>

#include "engine/data/view.hpp"
#include "engine/session/reading_log.hpp"
#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

TEST(Bands, CoverARegionOnceInReadingOrderWithinTheLimit) {
  std::mt19937 random(2);
  const auto up_to = [&](std::int64_t most) { return std::uniform_int_distribution<std::int64_t>(1, most)(random); };
  for (int trial = 0; trial < 200; ++trial) {
    const ElementType type = trial % 2 == 0 ? ElementType::bit() : ElementType::f32();
    const Region region{64 * up_to(3), -up_to(9), up_to(9000), up_to(20)};
    const std::int64_t limit = 256 + up_to(2000);
    Region next{region.x, region.y};
    for (const Region& band : cut_into_bands(region, type, limit)) {
      ASSERT_EQ(band.x, next.x);
      ASSERT_EQ(band.y, next.y);
      ASSERT_EQ(band.x % 64, 0);
      ASSERT_LE(row_bytes(type, band.width) * band.height, limit);
      next = band.right() == region.right() ? Region{region.x, band.bottom()} : Region{band.right(), band.y};
    }
    ASSERT_EQ(next.y, region.bottom());
  }
}

TEST(View, ZoomKeepsThePointUnderTheCursor) {
  const Region board{0, 0, 5000, 3000};
  View view{.size = {640, 480}};
  view.fit(board);
  EXPECT_EQ(intersect(view.visible(), board), board);
  const glm::dvec2 before = view.to_world({100, 200});
  view.zoom(37, {100, 200}, board);
  EXPECT_DOUBLE_EQ(view.scale, 37 * 640.0 / 5000);
  EXPECT_NEAR(view.to_world({100, 200}).x, before.x, 1e-9);
  EXPECT_NEAR(view.to_world({100, 200}).y, before.y, 1e-9);
}

TEST(View, TheFieldCannotBePannedOutOfSight) {
  const Region board{0, 0, 100, 100};
  View view{.size = {640, 480}, .scale = 3};
  view.pan({1e9, -1e9}, board);
  EXPECT_FALSE(intersect(view.visible(), board).empty());
}

TEST(ReadingLog, StaysBoundedAndKeepsBothEnds) {
  ReadingLog history;
  for (int step = 0; step < 50000; ++step) history.record(step, {2.0 * step});
  EXPECT_LE(history.steps().size(), ReadingLog::capacity);
  EXPECT_GE(history.steps().size(), ReadingLog::capacity / 4);
  EXPECT_EQ(history.steps().front(), 0);
  EXPECT_EQ(history.steps().back(), 49999);
  for (std::size_t i = 0; i < history.steps().size(); ++i) ASSERT_EQ(history.series()[0][i], 2 * history.steps()[i]);
}

}  // namespace
}  // namespace warpscope::test
