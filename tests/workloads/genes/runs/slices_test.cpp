// However large the network or long the step, the smallest slice on the host is a part of one run's step.

#include "engine/compare/compare.hpp"
#include "engine/run/runner.hpp"
#include "support/fixtures.hpp"
#include "workloads/genes/genes.hpp"

namespace warpscope::test {
namespace {

TEST(GenesSlices, ALongStepOfALargeNetworkIsCutAndGivesTheSameLevels) {
  const genes::GenesWorkload workload;
  Context context{gpu::Probe{.problem = "this test leaves it off"}};
  const auto problem = workload.prepare({{"network", "builtin:random"},
                                         {"genes", std::int64_t{600}},
                                         {"inhibitors", 0.0},
                                         {"runs", std::int64_t{20}},
                                         {"time", 30.0},
                                         {"interval", "30"}},
                                        {});
  const auto start = [&](const char* name) {
    Runner runner(workload, {&workload.implementation(name)}, problem, context);
    runner.rewind();
    return runner;
  };
  Runner whole = start("thrust-cpu");
  whole.advance_to(1);
  const Runner fresh = start("cpu");
  Scratch scratch;
  for (const auto& [name, runs_at_once] : {std::pair{"reference", 1}, {"cpu", 16}}) {
    Runner runner = start(name);
    EXPECT_LT(runner.advance_items(1, 0).items, 600 * runs_at_once) << name;
    runner.rewind();
    // An edit in the middle of a step must not be passed over.
    runner.run().write(0, whole.run().read(0, whole.run().bounds(0), scratch));
    runner.advance_items(1, 0);
    runner.run().write(0, fresh.run().read(0, fresh.run().bounds(0), scratch));
    while (runner.step() < 1) runner.advance_items(1, 0);
    EXPECT_EQ(compare(*problem, whole.run(), runner.run(), context).count, 0) << name;
  }
}

TEST(GenesSlices, ALargeEnsemblePausesBetweenStages) {
  const genes::GenesWorkload workload;
  Context context{gpu::Probe{.problem = "this test leaves it off"}};
  const auto problem = workload.prepare(
      {{"network", "builtin:teams"}, {"runs", std::int64_t{50'000}}, {"time", 0.02}, {"interval", "0.02"}}, {});
  Runner lanes(workload, {&workload.implementation("cpu")}, problem, context);
  lanes.rewind();
  lanes.advance_to(1);
  Runner staged(workload, {&workload.implementation("thrust-cpu")}, problem, context);
  staged.rewind();
  EXPECT_LT(staged.advance_items(1, 0).items, problem->items_per_step / 2);
  staged.advance_to(1);
  EXPECT_EQ(compare(*problem, lanes.run(), staged.run(), context).count, 0);
}

}  // namespace
}  // namespace warpscope::test
