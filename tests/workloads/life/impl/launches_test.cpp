// Checks what the overlay and the profile say about Life's kernels against the launches that really happen.

#include <set>

#include "engine/race/profile.hpp"
#include "support/fixtures.hpp"
#include "workloads/life/life.hpp"
#include "workloads/life/runs/decompositions.hpp"

namespace warpscope::test {
namespace {

using ::testing::ElementsAre;

const Values wide_board{{"size", Size{4000, 301}}};

TEST(LifeDecomposition, ATilesHaloIsAsWideAsItsDepth) {
  const Owner owner = life::in_tiles({1000, 1000}, {32, 4}, {64, 32}, 3).owner({120, 30});
  EXPECT_EQ(owner.block, (Point{2, 1}));
  EXPECT_EQ(owner.block_part, (Region{116, 26, 58, 26}));
  EXPECT_EQ(owner.tile, (Region{113, 23, 64, 32}));
  EXPECT_EQ(owner.thread, (Point{7, 3}));
}

TEST(LifeDecomposition, ACornerOfATorusReadsTheOtherThree) {
  const life::LifeWorkload life;
  Context context{gpu::Probe{}};
  const auto reads = [&](const char* edge) {
    const Runner runner(life, {&life.reference()}, life.prepare({{"size", Size{9, 7}}, {"edge", edge}}, {}), context);
    return runner.run().decomposition().reads({0, 0}).regions;
  };
  EXPECT_THAT(reads("dead"), ElementsAre(Region{0, 0, 2, 2}));
  EXPECT_THAT(reads("torus"), ::testing::UnorderedElementsAre(Region{0, 0, 2, 2}, Region{8, 0, 1, 2},
                                                              Region{0, 6, 2, 1}, Region{8, 6, 1, 1}));
}

class LifeLaunchesGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!context.has_gpu()) skip_or_fail("gpu", context.probe().problem);
  }

  const life::LifeWorkload life;
  Context context{gpu::probe()};
};

TEST_F(LifeLaunchesGpu, TheOverlaysLastBlockIsTheLaunchesLast) {
  const std::vector<std::pair<const char*, Values>> setups{
      {"global", {{"block", Size{8, 32}}}},
      {"two-pass", {}},
      {"shared", {{"depth", std::int64_t{6}}, {"tile", Size{64, 32}}}},
      {"shared", {}},
      {"column", {}},
      {"words", {}},
      {"bits", {}},
      {"thrust", {}},
      {"tuned", {}},
      {"tuned", {{"depth", std::int64_t{8}}}}};
  for (const auto& [name, knobs] : setups) {
    Runner runner(life, {&life.implementation(name), knobs}, life.prepare(wide_board, {}), context);
    runner.rewind();
    gpu::LaunchShape launched;
    const gpu::LaunchWatch watch(launched);
    while (runner.step() < 96) runner.advance_items(96, std::numeric_limits<std::int64_t>::max());
    const Owner last = runner.run().decomposition().owner({3999, 300});
    EXPECT_EQ(last.block, (Point{launched.grid[0] - 1, launched.grid[1] - 1})) << name;
    EXPECT_LT(last.thread.value_or(Point{}).x, launched.block[0]) << name;
  }
}

TEST_F(LifeLaunchesGpu, AProfileHasTheKernelsStreamsAndCopies) {
  const auto profile_of = [&](const char* name) {
    return profile(life, {&life.implementation(name)}, life.prepare(wide_board, {}), 8, context);
  };
  const Profile deep = profile_of("deep");
  ASSERT_EQ(deep.compute.kernels.size(), 1);
  const gpu::KernelFacts& kernel = deep.compute.kernels[0];
  EXPECT_EQ(kernel.name, "step_generations");
  EXPECT_EQ(kernel.launches, 1);
  EXPECT_EQ(kernel.threads, 256);
  EXPECT_EQ(kernel.shared_bytes, 2 * 128 * 128);
  EXPECT_GT(kernel.registers, 8);
  EXPECT_NE(kernel.occupancy_limit, "");
  for (const gpu::Trace* copies : {&deep.upload, &deep.download}) {
    ASSERT_EQ(copies->spans.size(), 1);
    EXPECT_EQ(copies->spans[0].kind, copies == &deep.upload ? gpu::Span::Kind::to_device : gpu::Span::Kind::to_host);
    EXPECT_EQ(copies->spans[0].bytes, row_bytes(ElementType::bit(), 4000) * 301);
  }

  const Profile streams = profile_of("streams");
  std::set<int> lanes;
  for (const gpu::Span& span : streams.compute.spans) lanes.insert(span.lane);
  EXPECT_THAT(lanes, ElementsAre(1, 2, 3, 4, 5));
  EXPECT_EQ(streams.compute.operations, 8 * (4 + 4 + 1));
  EXPECT_EQ(profile_of("thrust").compute.kernels.at(0).launches, 8);
  EXPECT_EQ(profile_of("tuned").compute.kernels.back().name, "step_tiles");
}

}  // namespace
}  // namespace warpscope::test
