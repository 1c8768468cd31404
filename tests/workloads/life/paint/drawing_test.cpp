#include <random>
#include <set>

#include "support/fixtures.hpp"
#include "support/life_boards.hpp"
#include "workloads/life/paint/palette.hpp"
#include "workloads/life/runs/cells.hpp"

namespace warpscope::test {
namespace {

using namespace life;

int brightness(Pixel pixel) { return static_cast<int>((pixel & 255) + (pixel >> 8 & 255) + (pixel >> 16 & 255)); }

class LifeDrawing : public OnHostAndDevice {
 protected:
  Runner board(Size size, double soup = 0) {
    return run_life(where() == Where::host ? "cpu" : "tuned", {{"size", size}, {"soup", soup}}, context);
  }
};
ON_HOST_AND_DEVICE(LifeDrawing);

TEST_P(LifeDrawing, CloseUpACellIsASquareBetweenGridLines) {
  const Runner runner = board({100, 4});
  draw_line(runner.run(), {70, 1}, {70, 1}, 1, context);
  View view{.size = {64, 96}, .centre = {70, 2}, .scale = 16};
  const Image image = runner.picture(view);
  EXPECT_EQ(image.at(40, 40), to_pixel(live_colour()));
  EXPECT_EQ(image.at(24, 40), to_pixel(dead_colour()));
  EXPECT_EQ(image.at(16, 40), to_pixel(grid_colour()));
  EXPECT_EQ(image.at(24, 8), to_pixel(beyond_colour()));
  view.grid = false;
  EXPECT_EQ(std::ranges::count(runner.picture(view).pixels, to_pixel(live_colour())), 16 * 16);
}

// This board spans two bands, and a pixel does not cover a whole number of cells.
TEST_P(LifeDrawing, FarOutAPixelShowsTheDensityOfItsCells) {
  for (const float density : {0.05F, 0.3F}) {
    const Runner runner = board({20000, 20000}, density);
    View view{.size = {37, 37}};
    view.fit(runner.run().bounds(0));
    for (const Pixel pixel : runner.picture(view).pixels) {
      ASSERT_NEAR(brightness(pixel), brightness(to_pixel(density_colour(density))), 4);
    }
  }
}

TEST_P(LifeDrawing, FarOutFiveCellsInABillionStayVisible) {
  const Runner runner = run_life(where() == Where::host ? "cpu" : "tuned",
                                 {{"pattern", "builtin:r-pentomino"}, {"size", Size{30000, 30000}}}, context);
  View view{.size = {301, 301}};
  view.fit(runner.run().bounds(0));
  const Image image = runner.picture(view);
  EXPECT_GT(brightness(image.at(150, 150)), 5 * brightness(to_pixel(dead_colour())));
  EXPECT_EQ(image.at(140, 150), to_pixel(dead_colour()));
}

TEST_P(LifeDrawing, AStrokeIsAThinUnbrokenLineFromEndToEnd) {
  std::mt19937 random(4);
  std::uniform_int_distribution<std::int64_t> coordinate(0, 139);
  for (int trial = 0; trial < 100; ++trial) {
    const Runner runner = board({140, 140});
    const Point from{coordinate(random), coordinate(random)};
    const Point to{coordinate(random), trial % 10 == 0 ? from.y : coordinate(random)};
    draw_line(runner.run(), from, to, 1, context);
    const Cells cells = live_cells(runner, context);
    const bool steep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
    std::set<std::int64_t> along;
    for (const Point& cell : cells) along.insert(steep ? cell.y : cell.x);
    ASSERT_THAT(cells, ::testing::IsSupersetOf(from == to ? Cells{from} : Cells{from, to}));
    ASSERT_EQ(std::ssize(along), std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)) + 1);
    ASSERT_EQ(cells.size(), along.size());

    draw_line(runner.run(), from, to, 0, context);
    ASSERT_EQ(count_population(runner.run(), context), 0);
  }
}

TEST_P(LifeDrawing, AStrokeStopsAtTheBoardsEdge) {
  const Runner runner = board({3, 3});
  draw_line(runner.run(), {-500, 1}, {500, 1}, 1, context);
  draw_line(runner.run(), {-9, -9}, {-1, -1}, 1, context);
  EXPECT_EQ(live_cells(runner, context), Cells({{0, 1}, {1, 1}, {2, 1}}));
}

}  // namespace
}  // namespace warpscope::test
