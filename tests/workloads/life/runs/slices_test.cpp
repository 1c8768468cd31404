// However costly a row or a pass is, the smallest slice on the host is small, and the result is the same.

#include "support/fixtures.hpp"
#include "support/life_boards.hpp"

namespace warpscope::test {
namespace {

class LifeSlices : public ::testing::Test {
 protected:
  Runner start(const std::string& implementation, const Values& values) {
    Runner runner(life_workload(), {&life_workload().implementation(implementation)},
                  life_workload().prepare(values, {}), context);
    runner.rewind();
    return runner;
  }

  Context context{gpu::Probe{.problem = "this test leaves it off"}};
};

TEST_F(LifeSlices, AtRange500ThePlainLoopsStopAfterOneCell) {
  Values values{{"size", Size{2048, 2048}}, {"rule", "R500,C0,M1,S400000..600000,B450000..550000,NM"}};
  for (const char* name : {"reference", "thrust-cpu"}) {
    values.set("edge", "torus");
    EXPECT_EQ(start(name, values).advance_items(1, 0).items, 1) << name;

    // A growing board counts its work in shares of a generation, which must be finer than a cell.
    values.set("edge", "grow");
    Runner growing = start(name, values);
    const auto items = static_cast<double>(growing.advance_items(1, 0).items);
    const Region board = growing.run().bounds(0);
    EXPECT_NEAR(items / growing.problem().items_per_step * static_cast<double>(board.width * board.height), 1, 0.02);
  }
}

TEST_F(LifeSlices, PartsOfRowsGiveTheSameCells) {
  const Values values{{"size", Size{17000, 10}}, {"rule", "R5,C0,M1,S34..58,B34..45,NM"}, {"steps", std::int64_t{2}}};
  Runner whole = start("reference", values);
  whole.advance_items(2, std::int64_t{1} << 40);
  const Cells expected = live_cells(whole, context);
  ASSERT_GT(expected.size(), 100);
  for (const char* name : {"reference", "thrust-cpu", "cpu"}) {
    Runner runner = start(name, values);
    EXPECT_LT(runner.advance_items(2, 0).items, 17000) << name;
    for (std::int64_t turn = 0; runner.step() < 2; ++turn) runner.advance_items(2, turn % 3 * 20'000);
    EXPECT_TRUE(live_cells(runner, context) == expected) << name;
  }
}

TEST_F(LifeSlices, ASparsePassCanStopPartWayAndBeGivenUp) {
  const Values values{{"size", Size{5000, 5000}}, {"soup", 0.05}, {"steps", std::int64_t{29}}};
  Runner runner = start("sparse-cpu", values);
  std::int64_t items = runner.advance_items(24, 0).items;
  EXPECT_EQ(runner.step(), 0);
  while (runner.step() < 12) items += runner.advance_items(24, 0).items;
  EXPECT_EQ(items, std::int64_t{12} * 5000 * 5000);

  runner.advance_items(24, 0);
  ASSERT_EQ(runner.step(), 12);
  while (runner.step() < 17) runner.advance_items(17, 0);  // at another depth
  runner.advance_to(29);
  EXPECT_TRUE(live_cells(runner, context) == live_cells(run_life("cpu", values, context), context));
}

}  // namespace
}  // namespace warpscope::test
