#include "cli/inspect_text.hpp"

#include <sstream>

#include "cli/terminal.hpp"
#include "support/inspecting.hpp"

namespace warpscope::test::inspect_flags {
namespace {

using ::testing::HasSubstr;

constexpr const char* whole_program = "__global__ void add() {}\nint main() { add<<<1, 1>>>(); }\n";

TEST(InspectCommand, BadInputIsRefusedBeforeAnyWork) {
  const Folder folder;
  const std::string program = folder.add("add.cu", whole_program);
  const std::string other = folder.add("other.cu", "");
  const std::string data = folder.add("data.csv", "1,2\n");
  std::filesystem::create_symlink(other, folder / "link.csv");
  struct Case {
    std::vector<std::string> words;
    int status;
    std::string cause;
  };
  const std::vector<Case> cases{
      {{}, 2, "needs a program"},
      {{"absent.cu"}, 2, "absent.cu: cannot read it"},
      {{program, "1000"}, 2, "arguments go after --"},
      {{folder.add("wide.cu", std::string("\xff\xfei\0n\0t\0", 8))}, 2, "not UTF-8"},
      {{program, "-I", "absent"}, 2, "no such folder"},
      {{program, "--on", "cpu"}, 2, "gpu or simulator"},
      {{program, "--on", "gpu"}, 3, "--on gpu needs a GPU, but"},
      {{program, "--time-limit", "0"}, 2, "time-limit cannot be"},
      {{program, "--memory-limit", "512"}, 2, "with its unit"},
      {{"builtin:nothing"}, 2, "no lesson 'nothing': give one of vector-add, "},
      {{program, "--screenshot", "a.png"}, 2, "need --window"},
      {{program, "--window", "--each", other}, 2, "do not go with --window"},
      {{program, "--out", "marks.csv"}, 2, "--out needs --each"},
      {{"--each", program, other}, 2, "name the harness first"},
      {{program, "--each", program}, 2, "not the harness itself"},
      {{program, "--each", other, "--out", "marks.xlsx"}, 2, "not saved as .xlsx"},
      {{program, "--each", other, "--out", folder / "link.csv"}, 2, "would overwrite"},
      {{program, "--each", other, "--out", data, "--", data}, 2, "would overwrite"},
      {{program, "--each", other, "--out", "-", "--json"}, 2, "would both write"},
      {{program, "--each", other, "--out", folder / "absent/marks.csv"}, 3, "cannot write it"},
      {{program}, 3, "install it with: CONDA_OVERRIDE_CUDA=13.0 micromamba create"}};
  for (const auto& [words, status, cause] : cases) {
    const Outcome outcome =
        Process(inspect_command_line(words, ".", {"CUDA_VISIBLE_DEVICES=", "CUDACXX=no-such-nvcc"})).wait();
    EXPECT_EQ(outcome.status, status) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST(InspectCommand, OtherCommandsSendAWholeProgramHere) {
  const Folder folder;
  const std::string program = folder.add("add.cu", whole_program);
  const Outcome checked = run({"check", "life", program});
  EXPECT_EQ(checked.status, 2);
  EXPECT_THAT(checked.err, HasSubstr("warpscope inspect"));
  const Outcome opened = Process({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", program_path(), program}).wait();
  EXPECT_EQ(opened.status, 3);
  EXPECT_THAT(opened.err, HasSubstr("warpscope inspect"));
}

TEST(InspectCommand, TheTextFitsTheTerminalAndUsersTextCannotSteerIt) {
  const inspect::Place place{"add.cu", 12, "\x1b[2J" + std::string(200, 'x'), "thread 3 reads it"};
  inspect::Report report{.verdict = inspect::Verdict::findings, .card = "a card", .status = 0, .launch_count = 20};
  report.findings = {{simulator::Code::race, "Two threads meet \x1b[2J here.", "add", {place, place}}};
  inspect::LaunchGroup group{
      {{.kernel = std::string(70, 'k'), .grid = {4096}, .block = {256}, .simulated_blocks = 40}, place, 1.5}};
  group.blocks = 4096;
  report.groups = {group};
  for (const std::size_t columns : {80, 120}) {
    const std::string text = cli::report_text(report, {columns});
    EXPECT_EQ(text.find('\x1b'), std::string::npos);
    EXPECT_THAT(text, HasSubstr("40 of 4,096  1.50 ms"));
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) EXPECT_LE(cli::columns_of(line), columns) << line;
  }
}

}  // namespace
}  // namespace warpscope::test::inspect_flags
