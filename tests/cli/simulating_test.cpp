// `--on simulator`, by which every GPU implementation runs where there is no GPU.

#include "engine/model/availability.hpp"
#include "support/process.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;

class OnTheSimulator : public ::testing::TestWithParam<std::shared_ptr<const Workload>> {
 protected:
  const Workload::Description& about = GetParam()->about();
};
INSTANTIATE_TEST_SUITE_P(, OnTheSimulator, ::testing::ValuesIn(all_workloads()),
                         [](const auto& each) { return each.param->about().title; });

TEST_P(OnTheSimulator, EveryKernelIsRightAndHasNoFinding) {
  const Outcome outcome = run({"verify", about.name, "--on", "simulator", "--json"});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  const Json results = Json::parse(outcome.out).at("results");
  EXPECT_EQ(results.size(), std::ranges::count(about.implementations, Where::device, &Implementation::where));
  for (const Json& result : results) {
    EXPECT_EQ(result.at("outcome"), "passed") << result;
    EXPECT_GE(result.at("checks"), 4) << result;
  }
}

TEST_P(OnTheSimulator, ItsPresetsAreSmallEnoughAndAutoNeverPicksIt) {
  const gpu::Probe probe = simulated_probe();
  for (const Job& preset : presets_for(*GetParam(), probe, true)) {
    const auto problem = GetParam()->prepare(preset.values, {});
    EXPECT_TRUE(suits_simulator(*GetParam(), *problem)) << preset.name;
    EXPECT_EQ(fastest(*GetParam(), *problem, probe).where, Where::host) << preset.name;
  }
  EXPECT_FALSE(
      suits_simulator(*GetParam(), *GetParam()->prepare(GetParam()->jobs().presets(Where::device).at(0).values, {})));
}

TEST(Simulating, ACommandGivesTheReferencesResultWithCountsAndNoTime) {
  const Folder folder;
  const std::vector<std::string> job{"life", "--size", "64x32", "--edge", "dead", "--steps", "3", "--json"};
  const auto run_with = [&](std::vector<std::string> words) {
    words.insert(words.begin(), job.begin(), job.end());
    const Outcome outcome = run(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Json::parse(outcome.out);
  };
  EXPECT_FALSE(run_with({"--impl", "reference", "--out", folder / "a.rle"}).contains("launches"));
  const Json simulated = run_with({"--on", "simulator", "--out", folder / "b.rle"});
  EXPECT_EQ(read_file(folder / "b.rle"), read_file(folder / "a.rle"));
  EXPECT_EQ(simulated.at("impl"), "global");
  EXPECT_TRUE(simulated.at("compute_ms").is_null());
  ASSERT_EQ(simulated.at("launches").size(), 3);

  // Each cell is loaded by itself and by its neighbours, of which those on the edges have fewer.
  const Json& launch = simulated.at("launches").at(0);
  EXPECT_EQ(launch.at("global_bytes"), (3 * 64 - 2) * (3 * 32 - 2) + 64 * 32);
  EXPECT_EQ(launch.at("global_store_sectors"), 64);
  EXPECT_TRUE(launch.at("time_ms").is_null());
  EXPECT_EQ(launch.at("lines").at(0).at("file"), "src/workloads/life/kernels/global.cu");
}

TEST(Simulating, OnlyCommandsThatCanSimulateAdviseIt) {
  const auto without_gpu = [](const std::string& command) {
    return Process(
               {"env", "CUDA_VISIBLE_DEVICES=", "bash", "-c", "\"$0\" " + command + " --impl global", program_path()})
        .wait();
  };
  EXPECT_THAT(without_gpu("life --steps 1").err, HasSubstr("--on simulator"));
  const Outcome bench = without_gpu("bench life");
  EXPECT_EQ(bench.status, 3);
  EXPECT_THAT(bench.err, HasSubstr("`global` needs a GPU to be timed"));
  EXPECT_THAT(bench.err, ::testing::Not(HasSubstr("--on")));
}

TEST(Simulating, AnImplementationOnTheHostIsRefused) {
  const Outcome outcome = run({"life", "--steps", "1", "--impl", "cpu", "--on", "simulator"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("`cpu` runs on the CPU"));
}

}  // namespace
}  // namespace warpscope::test
