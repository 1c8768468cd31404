#include <fmt/format.h>

#include "inspect/costs.hpp"
#include "inspect/transcript.hpp"
#include "support/inspecting.hpp"

namespace warpscope::test::reporting {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::filesystem::path reported() { return test_program("inspect/programs/reported.cu"); }

TEST(InspectReport, ALaunchHasTheLineOfItsChevrons) {
  const std::filesystem::path header = reported().replace_extension(".cuh");
  const Inspection inspection = inspect_program(reported(), {"lines"});
  EXPECT_EQ(inspection.status, 0) << inspection.err;
  EXPECT_EQ(inspection.json["on"], "simulator");
  std::vector<std::tuple<std::string, std::string, int>> launches;
  for (const Json& launch : inspection.json["launches"])
    launches.emplace_back(launch["kernel"], launch["file"], launch["line"]);
  EXPECT_THAT(launches, ElementsAre(std::tuple("fill", reported(), marked_line(reported(), "plain launch")),
                                    std::tuple("spread<32>", reported(), marked_line(reported(), "template launch")),
                                    std::tuple("zero", header, marked_line(header, "header launch"))));

  const Json& last = inspection.json["launches"].at(2);
  EXPECT_EQ(last["grid"], Json({1, 1, 1}));
  EXPECT_EQ(last["block"], Json({64, 1, 1}));
  EXPECT_EQ(last["simulated_blocks"], 1);
  EXPECT_EQ(last["time_ms"], nullptr);
  EXPECT_EQ(last["active_lanes"], 32);
  EXPECT_EQ(last["lines"].back()["file"], header.string());
  EXPECT_EQ(last["lines"].back()["global_store_sectors"], 8);
}

TEST(InspectReport, ARepeatedFindingIsGivenOnceAndNamesItsArray) {
  const Inspection inspection = inspect_program(reported(), {"repeat"});
  EXPECT_EQ(inspection.status, 1);
  ASSERT_THAT(inspection.codes(), ElementsAre("out-of-bounds"));
  EXPECT_EQ(inspection.json["findings"][0]["count"], 4);
  EXPECT_THAT(inspection.json["findings"][0]["text"].get<std::string>(), HasSubstr("`d_numbers`"));
  EXPECT_THAT(inspection.lines(), ElementsAre(marked_line(reported(), "fill"), marked_line(reported(), "named")));

  const Inspection unnamed = inspect_program(reported(), {"unnamed"});
  EXPECT_THAT(unnamed.json["findings"].at(0)["text"].get<std::string>(), HasSubstr("an array"));
  EXPECT_THAT(unnamed.lines(), Contains(marked_line(reported(), "unnamed")));
}

TEST(InspectReport, TheTextQuotesLinesAndSaysWhatIsCostly) {
  const auto text = [](const char* name) {
    return Process(inspect_command_line({reported(), "--on", "simulator", "--", name})).wait().out;
  };
  EXPECT_THAT(text("repeat"),
              AllOf(HasSubstr("out-of-bounds in fill, 4 times"), HasSubstr("numbers[threadIdx.x] = 1;"),
                    HasSubstr("cudaMalloc(&d_numbers"), Not(HasSubstr("{array}")), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(text("lines"), AllOf(HasSubstr("takes 32 turns where 1 would do"),
                                   HasSubstr("moves 1.00 KiB of global memory to use 128 bytes"),
                                   HasSubstr("No finding in the simulator. The program returned 0.")));
  const std::string many = text("many");
  EXPECT_THAT(many, HasSubstr("3,000 launches"));
  EXPECT_LT(std::ranges::count(many, '\n'), 25);
  EXPECT_EQ(inspect_program(reported(), {"many"}).json["launches"].size(), 3000);
}

TEST(InspectReport, LaunchesBeyondTheLimitStillCountInTheirGroup) {
  constexpr auto count = static_cast<std::int64_t>(inspect::Transcript::most_launches) + 5;
  inspect::Transcript transcript;
  for (std::int64_t launch = 0; launch < count; ++launch) {
    transcript.add(simulator::LaunchReport{.kernel = "k", .grid = {2}, .counters = {.bank_conflicts = 3}});
    transcript.add(simulator::LaunchTime{launch, 0.5});
  }
  EXPECT_EQ(transcript.launches.size(), inspect::Transcript::most_launches);
  EXPECT_EQ(transcript.launches.back().milliseconds, 0.5);
  ASSERT_EQ(transcript.groups.size(), 1);
  EXPECT_EQ(transcript.groups[0].blocks, 2 * count);
  EXPECT_EQ(transcript.groups[0].counters.bank_conflicts, 3 * count);
  EXPECT_EQ(transcript.groups[0].milliseconds, 0.5 * count);
}

TEST(InspectReport, OnlyWasteIsCalledWaste) {
  const auto is_wasteful = [](std::int64_t sectors, std::int64_t bytes, std::int64_t lanes = 32) {
    inspect::LaunchGroup group;
    group.counters = {.global_load_requests = 1,
                      .global_load_sectors = sectors,
                      .global_bytes = bytes,
                      .warp_instructions = 1,
                      .thread_instructions = lanes};
    group.lines = {{"a.cu", 1, group.counters}};
    group.sources = {""};
    return inspect::costliest_lines(group).at(0).is_wasteful;
  };
  EXPECT_FALSE(is_wasteful(4, 128));
  EXPECT_FALSE(is_wasteful(5, 128)) << "a shifted copy";
  EXPECT_FALSE(is_wasteful(1, 128)) << "a broadcast";
  EXPECT_TRUE(is_wasteful(8, 128));
  EXPECT_TRUE(is_wasteful(1, 16, 4));
}

}  // namespace
}  // namespace warpscope::test::reporting
