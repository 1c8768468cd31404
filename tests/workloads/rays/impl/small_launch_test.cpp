// What `tuned` does differently in a small launch, and at many frequencies. The host's tests are in the simulator.

#include "workloads/rays/fixture.hpp"
#include "workloads/rays/mesh/shapes.hpp"
#include "workloads/rays/model/walls.hpp"
#include "workloads/rays/runs/sweep_run.hpp"

namespace warpscope::test {
namespace {

class RaysLaunchSizes : public OnHostAndDevice {
 protected:
  Context& used() {
    if (where() == Where::device) return context;
    return simulator_ ? *simulator_ : simulator_.emplace(simulated_probe());
  }

  Runner traced(const char* name, const std::shared_ptr<const Problem>& problem, double steps_a_slice) {
    Runner runner(workload, {&workload.implementation(name)}, problem, used());
    runner.rewind();
    const std::int64_t last = problem->last_step.value_or(0);
    while (runner.step() < last) runner.advance_items(last, std::llround(steps_a_slice * problem->items_per_step));
    return runner;
  }
  static std::vector<double> rows_of(const Runner& runner) {
    return static_cast<const rays::SweepRun&>(runner.run()).download();
  }

  rays::RaysWorkload workload;

 private:
  std::optional<Context> simulator_;
};
ON_HOST_AND_DEVICE(RaysLaunchSizes);

TEST_P(RaysLaunchSizes, LongPathsThatAreSetAsideAgreeWithTheCpu) {
  const auto problem =
      workload.prepare({{"target", "duct"}, {"freq", "3GHz"}, {"phi", "10:20:10"}, {"bounces", std::int64_t{30}}}, {});
  const Runner tuned = traced("tuned", problem, 1);
  const rays::Results results = rays::results_of(tuned.run());
  ASSERT_GT(results.hits(0), 2 * results.rays_that_hit(0));
  EXPECT_EQ(disagreement(workload, traced("cpu", problem, 1), tuned, used()), "");
}

TEST_P(RaysLaunchSizes, EveryFrequencyAgreesWithTheCpuAndNoSlicingChangesIt) {
  for (const char* frequencies : {"3GHz:3.1GHz:0.1GHz", "3GHz:3.5GHz:0.1GHz", "3GHz:3.4GHz:10MHz"}) {
    const auto problem =
        workload.prepare({{"target", "trihedral"}, {"freq", frequencies}, {"theta", "60"}, {"phi", "20:40:10"}}, {});
    const Runner tuned = traced("tuned", problem, 3);
    EXPECT_EQ(disagreement(workload, traced("cpu", problem, 1), tuned, used()), "") << frequencies;
    EXPECT_TRUE(rows_of(tuned) == rows_of(traced("tuned", problem, 0.3))) << frequencies;
  }
}

class RaysLaunchSizesGpu : public RaysLaunchSizes {};
INSTANTIATE_TEST_SUITE_P(, RaysLaunchSizesGpu, ::testing::Values(Where::device), host_or_device);

// Together the directions are too many to set anything aside. Alone, the duct has enough stragglers to give each a
// lane.
TEST_P(RaysLaunchSizesGpu, SettingPathsAsideChangesNoBit) {
  for (const Values& values : {Values{{"target", "aircraft"}, {"theta", "70"}, {"phi", "0:90:3"}, {"density", 30.0}},
                               Values{{"target", "duct"}, {"freq", "30GHz"}, {"phi", "0:30:1"}}}) {
    const auto problem = workload.prepare(values, {});
    const std::vector<double> together = rows_of(traced("tuned", problem, 100));
    EXPECT_TRUE(rows_of(traced("tuned", problem, 1)) == together);
    EXPECT_TRUE(rows_of(traced("tuned", problem, 0.2)) == together);
  }
}

TEST(RaysWalls, AreTheLargePlanesOfAMesh) {
  for (const auto& [name, count] : {std::pair{"trihedral", 3}, {"plate", 1}, {"sphere", 0}}) {
    const rays::Shape& shape = *rays::find_shape(name);
    const rays::Walls walls = rays::find_walls(rays::clean_mesh(rays::make_shape(shape, shape.usual), name));
    EXPECT_EQ(walls.count, count) << name;
    EXPECT_EQ(std::ranges::count(walls.of_triangle, 0), count == 0 ? std::ssize(walls.of_triangle) : 0) << name;
  }
}

}  // namespace
}  // namespace warpscope::test
