#include <fcntl.h>

#include <csignal>

#include "core/child.hpp"
#include "inspect/inspect.hpp"
#include "inspect/run.hpp"
#include "support/inspecting.hpp"

namespace warpscope::test::running {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::filesystem::path host_cases() { return test_program("inspect/programs/host_cases.cpp"); }

// Runs a case with its standard input from `input`.
Outcome run_case_reading(const std::string& input, const std::vector<std::string>& arguments) {
  std::vector<std::string> command = inspect_command_line({host_cases(), "--on", "simulator", "--json", "--"});
  command.insert(command.begin(), {"sh", "-c", R"(exec "$@" <"$0")", input});
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Process(command).wait();
}

TEST(InspectRun, TheProgramHasItsArgumentsFolderAndStreams) {
  const Folder folder;
  const Outcome outcome = run_case_reading(folder.add("input", "typed"), {"echo", "--json", "", "a b", "--", "A=$1"});
  const Json report = Json::parse(outcome.out);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(report["output"], "[" + host_cases().replace_extension().string() + "][echo][--json][][a b][--][A=$1]\n" +
                                  std::filesystem::current_path().string() + "\ntyped");
  EXPECT_EQ(report["errors"], "an aside");
  EXPECT_EQ(outcome.err, "an aside\n");
}

TEST(InspectRun, TheProgramCanReadTheTerminal) {
  const Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  ASSERT_EQ(unlockpt(terminal.get()), 0);
  const std::string typed = "typed\n\x04";
  ASSERT_EQ(write(terminal.get(), typed.data(), typed.size()), std::ssize(typed));
  // The leader of a new session takes the first terminal that it opens as its own.
  std::vector<std::string> command = inspect_command_line({host_cases(), "--on", "simulator", "--", "echo"});
  command.insert(command.begin(), {"setsid", "--wait", "sh", "-c", R"(exec "$@" <"$0")", ptsname(terminal.get())});
  EXPECT_THAT(Process(command).wait().out, HasSubstr("\ntyped\n"));
}

TEST(InspectRun, AFailureOrACrashIsStatusOne) {
  const Inspection failed = inspect_program(host_cases(), {"fail"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_EQ(failed.json["status"], 7);
  EXPECT_EQ(failed.json["verdict"], "failed");

  const Inspection crashed = inspect_program(host_cases(), {"crash"});
  EXPECT_EQ(crashed.status, 1);
  EXPECT_EQ(crashed.json["status"], 128 + SIGSEGV);
  EXPECT_EQ(crashed.json["verdict"], "crashed");
  EXPECT_EQ(crashed.output(), "so far\n");
  EXPECT_EQ(crashed.json["remarks"].at(0)["line"], marked_line(host_cases(), "crash"));
}

TEST(InspectRun, HostCodeThatHangsIsStoppedAtItsLine) {
  const Inspection spinning = inspect_program(host_cases(), {"spin"}, {"--time-limit", "1"});
  EXPECT_EQ(spinning.status, 1);
  EXPECT_EQ(spinning.json["verdict"], "timed-out");
  EXPECT_EQ(spinning.output(), "so far\n");
  ASSERT_THAT(spinning.codes(), ElementsAre("time-limit"));
  EXPECT_THAT(spinning.lines(), ElementsAre(marked_line(host_cases(), "spin")));

  EXPECT_THAT(inspect_program(host_cases(), {"deaf"}, {"--time-limit", "1"}).codes(), ElementsAre("time-limit"));
}

TEST(InspectRun, TheMemoryLimitStopsTheProgram) {
  const Inspection inspection = inspect_program(host_cases(), {"hoard"}, {"--memory-limit", "64M"});
  EXPECT_EQ(inspection.status, 1);
  EXPECT_EQ(inspection.json["verdict"], "out-of-memory");
  EXPECT_EQ(inspection.json["memory_limit"], 64 << 20);
}

TEST(InspectRun, OfAFloodTheStartAndTheEndAreKept) {
  const Inspection inspection = inspect_program(host_cases(), {"flood"});
  const std::string output = inspection.output();
  EXPECT_EQ(inspection.status, 0);
  EXPECT_EQ(inspection.json["output_bytes_cut"], (20 << 20) + 11 - inspect::most_kept_bytes);
  EXPECT_LT(output.size(), inspect::most_kept_bytes + 100);
  EXPECT_THAT(output.substr(0, 10), StartsWith("first\n"));
  EXPECT_THAT(output.substr(output.size() - 10), EndsWith("\nlast\n"));
  EXPECT_NE(output.find("bytes are left out"), std::string::npos);
}

TEST(InspectRun, StrayBytesAndClosedDescriptorsLeaveTheReportWhole) {
  const Inspection inspection = inspect_program(host_cases(), {"scribble"});
  EXPECT_EQ(inspection.status, 0);
  EXPECT_THAT(inspection.output(), StartsWith("bytes: "));
}

TEST(InspectRun, NothingOutlivesTheInspection) {
  const std::string abandoned = inspect_program(host_cases(), {"abandon"}).output();
  EXPECT_TRUE(soon([&] { return have_ended(abandoned); }));

  for (const int signal : {SIGTERM, SIGKILL}) {
    const Folder temporary;
    const Process process(inspect_command_line({host_cases(), "--on", "simulator", "--", "linger"}, ".",
                                               {"TMPDIR=" + temporary.path().string()}));
    ASSERT_TRUE(soon([&] { return process.output_so_far().ends_with('\n'); })) << "the output should stream";
    EXPECT_FALSE(have_ended(process.output_so_far()));
    process.send_signal(signal);
    EXPECT_TRUE(
        soon([&] { return have_ended(process.output_so_far()) && std::filesystem::is_empty(temporary.path()); }));
  }
}

TEST(InspectRun, AStopTokenEndsTheRun) {
  setenv("XDG_CACHE_HOME", test_cache().c_str(), 1);
  std::stop_source stop;
  std::string output;
  const inspect::Observer observer{.on_output = [&](std::string_view text) {
    output += text;
    stop.request_stop();
  }};
  EXPECT_THROW(inspect::inspect_program({{host_cases()}}, {{"linger"}}, observer, stop.get_token()), Cancelled);
  EXPECT_TRUE(soon([&] { return have_ended(output); }));
}

}  // namespace
}  // namespace warpscope::test::running
