#include "workloads/rays/ui/lane_rays.hpp"

#include "engine/warps/twin.hpp"
#include "support/fixtures.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

TEST(LaneRays, TheChosenRayIsFollowedThroughItsBouncesUntilItFinishes) {
  Context context{simulated_probe()};
  const Workload& workload = *all_workloads().at(1);
  // A dihedral sends each ray back after two bounces.
  const auto problem = workload.prepare({{"target", "dihedral"}, {"freq", "2GHz"}, {"diffraction", "off"}}, {});
  for (const auto& [name, bounces] : {std::pair{"global", 2}, {"shared", 2}, {"tuned", 2}, {"thrust", 1}, {"aos", 1}}) {
    SCOPED_TRACE(name);
    Runner pane(workload, {&workload.implementation(name)}, problem, context);
    pane.rewind();
    pane.advance_to(1);
    const Region grid = pane.run().decomposition().items;
    const Point chosen{grid.width / 3, grid.height / 2};
    const WarpReplay replay = Twin(workload, pane, problem, 1, context).replay({.item = chosen});

    std::vector<rays::LaneRay> history;
    for (std::size_t position = 0; position < replay.steps.size(); ++position) {
      const auto lanes = rays::lane_rays_at(replay, position);
      const auto* const lane = std::ranges::find(lanes, chosen, &rays::LaneRay::ray);
      if (lane != lanes.end()) history.push_back(*lane);
    }
    ASSERT_FALSE(history.empty());
    EXPECT_FALSE(history.front().has_finished);
    EXPECT_EQ(history.front().bounces, 0);
    EXPECT_EQ(history.back().bounces, bounces);
    EXPECT_TRUE(history.back().has_finished);
  }
}

}  // namespace
}  // namespace warpscope::test
