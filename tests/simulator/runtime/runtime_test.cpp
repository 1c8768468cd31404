// The runtime's calls and findings, as `inspect` shows them.

#include <map>

#include "support/inspecting.hpp"
#include "user_code/compile/nvcc.hpp"

namespace warpscope::test::runtime_tests {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using Words = std::vector<std::string>;

const Words right_uses{"plain_memory", "pitched_memory", "host_memory",       "managed_memory", "stream_ordered_memory",
                       "symbols",      "launches",       "kernel_attributes", "device",         "streams_and_events",
                       "host_threads", "reset"};
const Words failing_calls{"allocations", "copies", "handles"};
const Words on_gpu{"--on", "gpu"};

std::filesystem::path program(const std::string& name) { return test_program("simulator/runtime/programs/" + name); }

std::vector<int> marked_lines(const std::string& name, const Words& markers) {
  std::vector<int> lines;
  for (const std::string& marker : markers) lines.push_back(marked_line(program(name), marker));
  return lines;
}

std::string text_of(const Inspection& inspection, std::size_t finding = 0) {
  return inspection.json["findings"].at(finding)["text"];
}

void expect_clean(const Inspection& inspection, const std::string& output = "") {
  EXPECT_EQ(inspection.output(), output);
  EXPECT_THAT(inspection.json["findings"], IsEmpty());
  EXPECT_EQ(inspection.status, 0) << inspection.json["messages"] << inspection.json["unsupported"]
                                  << inspection.json["remarks"] << inspection.json["errors"];
}

// errors.cu prints the line of each call that should fail.
void expect_a_finding_for_each_failure(const Inspection& inspection, const std::string& code) {
  EXPECT_EQ(inspection.json["status"], 0) << inspection.output();
  EXPECT_THAT(inspection.codes(), Each(code));
  std::string lines;
  for (std::size_t i = 0; i < inspection.codes().size(); ++i)
    lines += std::to_string(inspection.lines(i).front()) + '\n';
  EXPECT_THAT(lines, Not(IsEmpty()));
  EXPECT_EQ(lines, inspection.output());
}

std::size_t finding_at(const Inspection& inspection, const std::string& marker) {
  std::size_t finding = 0;
  while (inspection.lines(finding).front() != marked_line(program("errors.cu"), marker)) ++finding;
  return finding;
}

void expect_texts(const Inspection& inspection, const std::map<std::string, std::string>& texts) {
  for (const auto& [marker, text] : texts)
    EXPECT_THAT(text_of(inspection, finding_at(inspection, marker)), HasSubstr(text));
}

void expect_sticky_error(const Inspection& inspection) {
  EXPECT_EQ(inspection.json["status"], 0) << inspection.output();
  ASSERT_THAT(inspection.codes(), ElementsAre("trap"));
  EXPECT_EQ(inspection.lines().front(), marked_line(program("errors.cu"), "assert"));
  EXPECT_THAT(inspection.json["errors"].get<std::string>(), HasSubstr("Assertion `holds` failed"));
  EXPECT_EQ(inspection.json["launches"].size(), 1);
}

TEST(Runtime, EachPartGivesRightResultsAndNoFinding) {
  const Inspection inspection = inspect_program(program("calls.cu"), right_uses);
  expect_clean(inspection);
  ASSERT_EQ(inspection.json["remarks"].size(), 1);
  EXPECT_THAT(inspection.json["remarks"][0]["text"].get<std::string>(), HasSubstr("0 ms"));
}

TEST(Runtime, KernelsPrintWhenTheHostWaitsOrEnds) {
  const Inspection inspection = inspect_program(program("calls.cu"), {"printing", "printing_at_exit"});
  expect_clean(inspection, "before the wait\nkernel 1\nafter the wait\nkernel 2\nkernel 3\n");
  EXPECT_THAT(inspection.json["remarks"].at(0)["text"].get<std::string>(), HasSubstr("without waiting"));
}

TEST(Runtime, TheNullStreamCanBeTheThreadsOwn) {
  const Inspection legacy = inspect_program(program("calls.cu"), {"null_stream"});
  const Inspection own =
      inspect_program(program("calls.cu"), {"null_stream"}, {"-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM"});
  expect_clean(own);
  EXPECT_EQ(legacy.json["launches"].at(0)["stream"], 0);
  EXPECT_EQ(own.json["launches"].at(0)["stream"], 1);
}

TEST(Runtime, LongLoopsAreCountedInFull) {
  const Inspection failures = inspect_program(program("errors.cu"), {"many_failures"});
  ASSERT_THAT(failures.codes(), ElementsAre("call-failed"));
  EXPECT_EQ(failures.json["findings"][0]["count"], 100'000);
  // As text, since the JSON lists each launch.
  const Outcome launches =
      Process(inspect_command_line({program("calls.cu"), "--on", "simulator", "--", "many_launches"})).wait();
  EXPECT_EQ(launches.status, 0);
  EXPECT_THAT(launches.out, HasSubstr("100,000"));
}

TEST(Runtime, ThereMayBeMoreManagedAllocationsThanMappings) {
  expect_clean(inspect_program(program("calls.cu"), {"many_allocations"}));
}

TEST(Runtime, RefusedLaunchesSayWhy) {
  const Inspection inspection = inspect_program(program("errors.cu"), {"launches"});
  expect_a_finding_for_each_failure(inspection, "launch-refused");
  expect_texts(inspection, {{"swapped", "look swapped"},
                            {"large block", "1,025 threads"},
                            {"large square", "64 × 32 = 2,048 threads"},
                            {"empty grid", "0 blocks"},
                            {"much shared", "at most 49,152 bytes"},
                            {"bounded", "__launch_bounds__ allow at most 128"}});
  EXPECT_THAT(text_of(inspection, finding_at(inspection, "large block")), Not(HasSubstr("swapped")));
  EXPECT_EQ(inspection.json["launches"].size(), 4);
}

TEST(Runtime, FailedCallsSayWhy) {
  const Inspection inspection = inspect_program(program("errors.cu"), failing_calls);
  expect_a_finding_for_each_failure(inspection, "call-failed");
  expect_texts(inspection, {{"negative size", "negative: -4"},
                            {"inside", "4 bytes into"},
                            {"wrong free", "Use cudaFreeHost"},
                            {"second free", "a second time"},
                            {"past the end", "4 bytes past the end of `device`, which has 1,000 bytes"},
                            {"wrong direction", "wrong way round"},
                            {"pitch", "a pitch of 8 bytes, but each row needs 12 bytes"},
                            {"past the symbol", "4 bytes past the end of `table`"},
                            {"symbol as pointer", "Use cudaMemcpyToSymbol"}});
  EXPECT_EQ(inspection.lines(finding_at(inspection, "past the end")),
            marked_lines("errors.cu", {"past the end", "allocated"}));
  EXPECT_EQ(inspection.lines(finding_at(inspection, "second free")).at(1),
            marked_line(program("errors.cu"), "first free"));
}

TEST(Runtime, EachThreadHasItsOwnLastError) {
  const Inspection inspection = inspect_program(program("errors.cu"), {"last_error"});
  EXPECT_EQ(inspection.json["status"], 0) << inspection.output();
}

TEST(Runtime, AKernelsFaultSticksAndHasOneFinding) {
  expect_sticky_error(inspect_program(program("errors.cu"), {"sticky_error"}));
}

struct HostFault {
  std::string name;
  std::string code;
  std::string text;
  Words markers;
};

const auto name_of_case = [](const auto& each) { return each.param.name; };

class RuntimeHostFault : public ::testing::TestWithParam<HostFault> {};

TEST_P(RuntimeHostFault, IsFoundWithItsLines) {
  const Inspection inspection = inspect_program(program("crashes.cu"), {GetParam().name});
  ASSERT_THAT(inspection.codes(), ElementsAre(GetParam().code));
  EXPECT_THAT(text_of(inspection), HasSubstr(GetParam().text));
  EXPECT_EQ(inspection.lines(), marked_lines("crashes.cu", GetParam().markers));
}

INSTANTIATE_TEST_SUITE_P(
    Each, RuntimeHostFault,
    ::testing::Values(
        HostFault{
            "device_memory", "host-pointer", "writes `prices`", {"host writes device memory", "device allocation"}},
        HostFault{"freed_memory",
                  "freed",
                  "reads `counts`",
                  {"host reads freed memory", "managed free", "managed allocation"}},
        HostFault{
            "overrun", "out-of-bounds", "8 bytes past the end of `staging`", {"host overruns", "pinned allocation"}},
        HostFault{"copy_from_short_buffer", "call-failed", "host memory that ends before", {"short buffer"}},
        HostFault{"copy_to_freed_memory",
                  "call-failed",
                  "`results`, which has been freed",
                  {"copy to freed memory", "freed before the copy", "allocated for the copy"}}),
    name_of_case);

TEST(Runtime, TheHostMayUsePinnedAndManagedMemory) {
  expect_clean(inspect_program(program("crashes.cu"), {"right_uses"}));
}

TEST(Runtime, ACrashLosesNoOutput) {
  EXPECT_EQ(inspect_program(program("crashes.cu"), {"device_memory"}).output(), "half a line, from the kernel\n");
}

TEST(Runtime, AnyOtherCrashIsARemarkWithItsLine) {
  const std::map<std::string, std::string> causes{
      {"null_pointer", "null pointer"}, {"failed_assert", "aborted"}, {"large_array", "out of stack"}};
  for (const auto& [name, cause] : causes) {
    const Inspection inspection = inspect_program(program("crashes.cu"), {name});
    EXPECT_EQ(inspection.status, 1);
    EXPECT_THAT(inspection.codes(), IsEmpty());
    const Json& remark = inspection.json["remarks"].at(0);
    EXPECT_THAT(remark["text"].get<std::string>(), HasSubstr(cause));
    EXPECT_EQ(remark["line"], marked_line(program("crashes.cu"), name));
  }
}

TEST(Runtime, HostCodeWithNoEndIsNamedByItsLine) {
  const Inspection inspection = inspect_program(program("crashes.cu"), {"endless"}, {"--time-limit", "1"});
  ASSERT_THAT(inspection.codes(), ElementsAre("time-limit"));
  EXPECT_EQ(inspection.lines(), marked_lines("crashes.cu", {"endless"}));
}

struct StreamRace {
  std::string name;
  Words markers;  // the later access first
};

class RuntimeStreamRace : public ::testing::TestWithParam<StreamRace> {};

TEST_P(RuntimeStreamRace, IsFoundWithBothLines) {
  const Inspection inspection = inspect_program(program("orders.cu"), {GetParam().name});
  ASSERT_THAT(inspection.codes(), ElementsAre("race"));
  std::vector<int> accesses = inspection.lines();
  accesses.resize(2);
  EXPECT_EQ(accesses, marked_lines("orders.cu", GetParam().markers));
}

INSTANTIATE_TEST_SUITE_P(Each, RuntimeStreamRace,
                         ::testing::Values(StreamRace{"nothing_between", {"consume", "produce"}},
                                           StreamRace{"event_recorded_too_soon", {"consume", "produce"}},
                                           StreamRace{"wrong_stream_awaited", {"consume", "produce"}},
                                           StreamRace{"default_stream_between_non_blocking_ones",
                                                      {"consume", "produce"}},
                                           StreamRace{"copy_in_another_stream", {"consume", "copy in"}},
                                           StreamRace{"copy_out_of_another_stream", {"copy out", "produce"}},
                                           StreamRace{"fill_that_the_host_does_not_await", {"consume", "fill"}}),
                         name_of_case);

const Words ordered_cases{"ordered_by_events", "ordered_by_the_host", "ordered_by_the_default_stream",
                          "halves_in_two_streams"};

TEST(Runtime, OrderedStreamsDoNotRace) { expect_clean(inspect_program(program("orders.cu"), ordered_cases)); }

class RuntimeGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const gpu::Probe probe = gpu::probe(); !probe.device) skip_or_fail("gpu", probe.problem);
  }
};

// So the two programs' expectations are a card's, and not only ours.
TEST_F(RuntimeGpu, TheCheckingProgramsPassWithNvidiasRuntime) {
  const std::map<std::string, Words> runs{
      {"calls.cu", right_uses}, {"errors.cu", {"launches", "allocations", "copies", "handles", "last_error"}}};
  for (auto [name, command] : runs) {
    user_code::BuildFolder folder;
    command.insert(command.begin(), folder / "program");
    const user_code::ToolResult nvcc =
        user_code::run_nvcc(folder, {"-arch=compute_75", "-o", command[0], program(name)}, {});
    ASSERT_TRUE(nvcc.succeeded()) << nvcc.log;
    const Outcome outcome = Process(command).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.out;
  }
}

TEST_F(RuntimeGpu, EachPartGivesRightResultsAndNoFinding) {
  const Inspection inspection = inspect_program(program("calls.cu"), right_uses, on_gpu);
  expect_clean(inspection);
  for (const Json& launch : inspection.json["launches"]) EXPECT_GT(launch["time_ms"], 0) << launch["line"];
  expect_clean(inspect_program(program("calls.cu"), {"printing"}, on_gpu),
               "before the wait\nkernel 1\nafter the wait\nkernel 2\n");
}

TEST_F(RuntimeGpu, FaultsAreFoundAsInTheSimulator) {
  expect_a_finding_for_each_failure(inspect_program(program("errors.cu"), {"launches"}, on_gpu), "launch-refused");
  expect_a_finding_for_each_failure(inspect_program(program("errors.cu"), failing_calls, on_gpu), "call-failed");
  expect_sticky_error(inspect_program(program("errors.cu"), {"sticky_error"}, on_gpu));
  EXPECT_THAT(inspect_program(program("crashes.cu"), {"device_memory"}, on_gpu).codes(), ElementsAre("host-pointer"));
  EXPECT_THAT(inspect_program(program("orders.cu"), {"copy_in_another_stream"}, on_gpu).codes(), ElementsAre("race"));
  expect_clean(inspect_program(program("orders.cu"), ordered_cases, on_gpu));
}

TEST_F(RuntimeGpu, ALargeLaunchIsSampledAndTimed) {
  const Inspection inspection = inspect_program(program("replays.cu"), {"large_launch"}, on_gpu);
  EXPECT_EQ(inspection.status, 0) << inspection.output() << inspection.json["findings"];
  const Json& launch = inspection.json["launches"].at(0);
  EXPECT_GT(launch["simulated_blocks"], 1);
  EXPECT_LT(launch["simulated_blocks"], launch["grid"][0]);
  EXPECT_GT(launch["time_ms"], 0);
  EXPECT_GT(std::stod(inspection.output()), 0);
  EXPECT_THAT(inspection.json["remarks"].at(0)["text"].get<std::string>(), HasSubstr("replay"));
}

TEST_F(RuntimeGpu, AnOverrunNeverReachesTheCard) {
  const Inspection inspection = inspect_program(program("replays.cu"), {"small_overrun"}, on_gpu);
  EXPECT_EQ(inspection.json["status"], 0) << inspection.output();
  ASSERT_THAT(inspection.codes(), ElementsAre("out-of-bounds"));
  EXPECT_EQ(inspection.lines().front(), marked_line(program("replays.cu"), "overrun"));
  EXPECT_TRUE(inspection.json["launches"].at(0)["time_ms"].is_null());
}

TEST_F(RuntimeGpu, AKernelThatMakesPointersIsLeftToTheSimulator) {
  const Inspection inspection = inspect_program(program("replays.cu"), {"own_pointers"}, on_gpu);
  EXPECT_EQ(inspection.status, 3);
  const Json& refusal = inspection.json["unsupported"].at(0);
  EXPECT_THAT(refusal["text"].get<std::string>(), HasSubstr("--on simulator"));
  EXPECT_EQ(refusal["line"], marked_line(program("replays.cu"), "own pointers"));
}

TEST_F(RuntimeGpu, ThrustSortsAndScans) {
  expect_clean(inspect_program(program("replays.cu"), {"sort_and_scan", "free_at_exit"}, on_gpu));
}

}  // namespace
}  // namespace warpscope::test::runtime_tests
