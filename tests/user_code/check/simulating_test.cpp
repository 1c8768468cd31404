// The simulator's part of a check, and what it leaves to a card. None of this needs one.

#include "support/user_kernels.hpp"
#include "user_code/check/checker.hpp"
#include "user_code/worker/worker.hpp"

namespace warpscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const gpu::Probe hopper{.device = gpu::Device{.compute_capability = 90}};

user_code::CheckResult simulated(const std::string& workload, const std::string& text, const gpu::Probe& probe = {}) {
  const user_code::Contract& contract = contract_called(workload);
  const user_code::Build built = user_code::build(contract, {"k.cu", text}, probe);
  if (built.failed()) throw std::runtime_error(built.messages.front().text);
  return user_code::Checker(contract).simulate(built, probe.device.has_value(), 60);
}

TEST(SimulatedCheck, AReadPastAnArrayFailsThoughTheResultIsRightAndIsKeptFromTheCard) {
  const user_code::CheckResult result =
      simulated("life", life_that_first("  if (*(volatile unsigned char*)(in + pitch * height) == 7) return;"), hopper);
  ASSERT_FALSE(result.passed());
  EXPECT_FALSE(result.failure().first_wrong.has_value());
  EXPECT_EQ(result.findings.front().code, "out-of-bounds");
  EXPECT_THAT(result.findings.front().text,
              ::testing::MatchesRegex("Line 10: Thread .* reads past the end of `in`, .*"));
  EXPECT_TRUE(result.is_unsafe());
}

TEST(SimulatedCheck, ARaceFailsThoughTheResultIsRightButMayRunOnTheCard) {
  const user_code::CheckResult result =
      simulated("life", life_that_first("  static __device__ int count;\n  count += blockIdx.x + 1;"), hopper);
  ASSERT_FALSE(result.passed());
  EXPECT_FALSE(result.failure().first_wrong.has_value());
  EXPECT_EQ(result.findings.front().code, "race");
  EXPECT_THAT(result.findings.front().lines, ElementsAre(11));
  EXPECT_FALSE(result.is_unsafe());
}

TEST(SimulatedCheck, ACrashNamesItsLineAndIsKeptFromTheCard) {
  for (const auto& [statement, words] : {std::pair{"__trap();", "it trapped at line 10"},
                                         std::pair{"out[pitch << 36] = 1;", "line 10 writes outside its arrays"},
                                         std::pair{"*out = in[pitch << 36];", "line 10 reads outside its arrays"},
                                         std::pair{"*(int*)(out + 1) = 1;", "line 10 uses an address that is not"}}) {
    const user_code::CheckResult result = simulated("life", life_that_first(statement), hopper);
    EXPECT_THAT(result.findings.at(0).text, HasSubstr(words));
    EXPECT_THAT(result.findings.at(0).lines, ElementsAre(10));
    EXPECT_TRUE(result.is_unsafe());
  }
}

TEST(SimulatedCheck, HostCodesKernelsGetTheirLinesToo) {
  const user_code::CheckResult result = simulated(
      "genes", changed_example("genes", "two-kernels", {{"sums[gene] =", "sums[gene + (1L << 36)] ="}}), hopper);
  EXPECT_EQ(result.findings.at(0).text, "It crashed: line 19 writes outside its arrays.");
  EXPECT_TRUE(result.is_unsafe());
}

TEST(SimulatedCheck, AReadOfTheOutputNamesItsLine) {
  const user_code::CheckResult result =
      simulated("life", changed_example("life", "starter", {{"x] = (rule", "x] |= (rule"}}));
  EXPECT_EQ(result.findings.at(0).code, "reads-output");
  EXPECT_THAT(result.findings.at(0).lines, ElementsAre(28));
}

TEST(SimulatedCheck, WhatItLacksIsLeftToTheCard) {
  const std::string texture = life_that_first("  if (tex1Dfetch<int>(pitch, 0) == 7) return;");
  EXPECT_THAT([&] { simulated("life", texture); },
              ::testing::ThrowsMessage<MachineError>(::testing::MatchesRegex(".*needs a GPU.*texture.*on line 10")));
  const std::string much_shared = changed_example("life", "starter", {{"shared_bytes = 0", "shared_bytes = 100000"}});
  EXPECT_EQ(simulated("life", much_shared).findings.at(0).code, "launch-refused");
  for (const std::string& text : {texture, much_shared}) {
    const user_code::CheckResult result = simulated("life", text, hopper);
    EXPECT_TRUE(result.passed());
    EXPECT_FALSE(result.is_unsafe());
    EXPECT_THAT(result.trials, ::testing::IsEmpty());
    EXPECT_NE(result.not_simulated, "");
  }
}

TEST(SimulatedCheck, ACardMakesDryRunsOnlyOfTheCasesThatWereNotSimulated) {
  const user_code::Contract& contract = contract_called("rays");
  user_code::CheckResult simulation;
  for (const user_code::Case& each : contract.cases()) simulation.trials.push_back({each.name});
  simulation.trials.erase(simulation.trials.begin());
  HostLauncher launcher(contract.solve);
  std::vector<std::uint64_t> rays;
  launcher.on_dry_run = [&](const user_code::Words& words) { rays.push_back(words.back()); };
  EXPECT_TRUE(user_code::Checker(contract).check(launcher, simulation).passed());
  EXPECT_THAT(rays, ElementsAre(1024, 1024, 1024));
}

TEST(TimeLimit, IsUnderWindowsWatchdogOnACardThatDrivesAScreen) {
  EXPECT_EQ(user_code::usual_time_limit({.device = gpu::Device{.has_watchdog = true}}), 1.5);
  EXPECT_EQ(user_code::usual_time_limit(hopper), 5);
}

}  // namespace
}  // namespace warpscope::test
