// The simulator's counts of the teaching kernels, against Nsight Compute's on an H200. docs/performance.md has the
// command. Under the profiler every slice is the smallest, so these are the first few of those.

#include "engine/run/runner.hpp"
#include "gpu/launch_watch.hpp"
#include "simulator/model/launch.hpp"
#include "support/fixtures.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test::nsight_tests {
namespace {

// The load sectors, store sectors and bank conflicts of each launch.
using Counts = std::vector<std::array<std::int64_t, 3>>;

Counts first_launches(const Workload& workload, const Values& values, const std::string& name, std::size_t count) {
  Context context{simulated_probe()};
  Runner runner(workload, {&workload.implementation(name)}, workload.prepare(values, {}), context);
  runner.rewind();
  Counts counts;
  const gpu::LaunchWatch watch(
      [](const gpu::Operation& /*operation*/) {},
      [&](const gpu::Operation& operation) {
        if (operation.simulated == nullptr) return;
        const simulator::Counters& each = operation.simulated->counters;
        counts.push_back({each.global_load_sectors, each.global_store_sectors, each.bank_conflicts});
      });
  for (std::size_t slice = 0; slice < count; ++slice) runner.advance_items(runner.problem().first_step + 1, 0);
  return counts;
}

TEST(NsightCounts, OfLifeAreTheSimulators) {
  const auto counts = [](const char* name) {
    return first_launches(*all_workloads().at(0), {{"size", Size{1000, 512}}}, name, 5);
  };
  EXPECT_EQ(counts("global"), (Counts{{480, 32, 0}, {490, 32, 0}, {490, 32, 0}, {490, 32, 0}, {490, 32, 0}}));
  EXPECT_EQ(counts("shared"), Counts(5, {576, 32, 0}));
  EXPECT_EQ(counts("thrust"), (Counts{{542, 32, 0}, {552, 63, 0}, {583, 63, 0}, {552, 63, 0}, {552, 32, 0}}));
}

TEST(NsightCounts, OfStackAreTheSimulators) {
  const Values sky{{"generate", "sky"}, {"size", Size{500, 256}}, {"depth", std::int64_t{7}}, {"op", "median"}};
  const auto counts = [&](const char* name) { return first_launches(*all_workloads().at(2), sky, name, 7); };
  EXPECT_EQ(
      counts("global"),
      (Counts{
          {240, 356, 0}, {240, 365, 0}, {239, 356, 0}, {240, 354, 0}, {240, 349, 0}, {236, 348, 0}, {240, 367, 0}}));
  EXPECT_EQ(counts("shared"), Counts(7, {56, 8, 0}));
  EXPECT_EQ(counts("thrust"), Counts(7, {56, 8, 0}));
}

}  // namespace
}  // namespace warpscope::test::nsight_tests
