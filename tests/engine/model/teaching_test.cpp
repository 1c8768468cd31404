#include "engine/model/teaching.hpp"

#include "engine/model/lineage.hpp"
#include "support/inspecting.hpp"
#include "support/process.hpp"
#include "user_code/compile/nvcc.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;

TEST(Lineage, EveryKernelLeadsBackToTheGlobalOneByNamedIdeas) {
  for (const auto& workload : all_workloads()) {
    const std::vector<Implementation>& all = workload->about().implementations;
    EXPECT_EQ(workload->implementation("shared").builds_on, "global");
    for (const Implementation& implementation : all) {
      SCOPED_TRACE(workload->about().name + " " + implementation.name);
      EXPECT_EQ(implementation.builds_on.empty(), implementation.idea.empty());
      if (implementation.where == Where::host) continue;
      const Implementation* root = &implementation;
      for (std::size_t steps = 0; steps < all.size() && !root->builds_on.empty(); ++steps)
        root = &workload->implementation(root->builds_on);
      EXPECT_EQ(root->name, "global");
    }
  }
}

TEST(Lineage, AHostThatWinsByItsMethodIsSaidTo) {
  const Workload& life = *all_workloads().front();
  const auto sentences = [&](double rate) {
    return head_starts(std::vector<Speed>{{&life.implementation("cpu"), rate}, {&life.implementation("global"), 2}});
  };
  EXPECT_THAT(sentences(3), ::testing::ElementsAre(HasSubstr("bit")));
  EXPECT_THAT(sentences(1), ::testing::IsEmpty());
}

TEST(Export, RefusesWhatItCannotWrite) {
  const Folder folder;
  EXPECT_THAT(run({"life", "--impl", "tuned", "--export", folder / "a.cu"}).err, HasSubstr("no teaching kernel"));
  EXPECT_THAT(run({"life", "--export", folder / "a.rle"}).err, HasSubstr("must end in .cu"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

class TeachingKernel : public ::testing::TestWithParam<std::tuple<std::shared_ptr<const Workload>, std::string>> {
 protected:
  // Returns the program's path.
  [[nodiscard]] std::string exported() const {
    const Outcome outcome = run({workload.about().name, "--impl", implementation.name, "--export", folder / "a.cu"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return folder / "a.cu";
  }

  const Workload& workload = *std::get<0>(GetParam());
  const Implementation& implementation = workload.implementation(std::get<1>(GetParam()));
  const Folder folder;
};
INSTANTIATE_TEST_SUITE_P(, TeachingKernel,
                         ::testing::Combine(::testing::ValuesIn(all_workloads()),
                                            ::testing::Values("global", "shared", "thrust")),
                         [](const auto& each) {
                           return std::get<0>(each.param)->about().name + "_" + std::get<1>(each.param);
                         });

TEST_P(TeachingKernel, BareNvccBuildsItsProgram) {
  user_code::BuildFolder build;
  std::vector<std::string> arguments{exported(), "-o", build / "program"};
  // Thrust is slow to compile. The device's pass reads the host code too, and the next test builds the whole program.
  if (implementation.name == "thrust") arguments.emplace_back("--cubin");
  const user_code::ToolResult result = user_code::run_nvcc(build, arguments, {});
  EXPECT_TRUE(result.succeeded()) << result.log;
  EXPECT_THAT(result.log, ::testing::Not(HasSubstr("warning")));
}

TEST_P(TeachingKernel, ItsProgramAgreesWithItsOwnReference) {
  const Inspection inspection = inspect_program(exported(), {"19"});
  ASSERT_EQ(inspection.status, 0) << inspection.err << inspection.json;
  EXPECT_THAT(inspection.output(), ::testing::StartsWith("Right: all "));
  EXPECT_THAT(inspection.codes(), ::testing::IsEmpty());
}

// What `check` says of each teaching kernel as "Edit a copy" gives it.
void expect_copies_to_pass(const Workload& workload, const std::string& machine) {
  ASSERT_EQ(takes_as_users_kernel(workload), workload.about().name != "rays");
  if (!takes_as_users_kernel(workload)) return;
  const Folder folder;
  std::vector<std::string> command{program_path(), "check", workload.about().name, "--json", "--on", machine};
  for (const std::string name : {"global", "shared", "thrust"})
    command.push_back(folder.add(name + ".cu", as_users_kernel(workload, workload.implementation(name))));
  const Json results = Json::parse(Process(command).wait().out).at("results");
  ASSERT_EQ(results.size(), 3);
  for (const Json& result : results) EXPECT_EQ(result.at("verdict"), "passed") << result;
}

using Copies = ::testing::TestWithParam<std::shared_ptr<const Workload>>;
INSTANTIATE_TEST_SUITE_P(, Copies, ::testing::ValuesIn(all_workloads()),
                         [](const auto& each) { return each.param->about().name; });

TEST_P(Copies, PassTheCheckInTheSimulator) { expect_copies_to_pass(*GetParam(), "simulator"); }

TEST_P(Copies, PassTheCheckOnAGpu) {
  if (const gpu::Probe probe = gpu::probe(); !probe.device) {
    skip_or_fail("gpu", probe.problem);
    return;
  }
  expect_copies_to_pass(*GetParam(), "gpu");
}

TEST(Export, ItsCheckFailsAWrongKernel) {
  const Workload& life = *all_workloads().front();
  std::string program = whole_program(life, life.implementation("global"));
  const std::string load = "above[-1]";
  program.replace(program.find(load), load.size(), "above[1]");
  const Folder folder;
  const Inspection inspection = inspect_program(folder.add("a.cu", program), {"19"});
  EXPECT_THAT(inspection.output(), ::testing::StartsWith("WRONG: "));
  EXPECT_EQ(inspection.json.at("status"), 1);
}

}  // namespace
}  // namespace warpscope::test
