// The real program is ended from outside while it has unsaved edits.

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "cli/workload_uis.hpp"
#include "support/window_driver.hpp"
#include "ui/files/state_folder.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;

class Ending : public WindowDriver {
 protected:
  // Starts the program, and returns once its window is up.
  void start(std::vector<std::string> arguments) {
    close();
    arguments.insert(arguments.begin(), {"env", "--default-signal", program_path()});
    arguments.insert(arguments.end(), {"--window", "--window-size", "1280x720", "--display-path",
                                       std::string(render::name_of(GetParam()))});
    program.emplace(arguments);
    ASSERT_TRUE(repeat_until_title("^Life - Warpscope$", [] {}));
  }

  void start_and_draw() {
    start({"life", "--size", "20x20", "--soup", "0", "--show", "running=off"});
    ASSERT_TRUE(repeat_until_title("^[*]Life", [] {
      Process({"xdotool", "mousemove", "450", "250", "sleep", "0.2", "mousedown", "1", "sleep", "0.2", "mouseup", "1"})
          .wait();
    }));
  }

  static bool repeat_until_title(const std::string& pattern, const std::function<void()>& action) {
    for (const Stopwatch waited; waited.seconds() < 60; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
      if (Process({"xdotool", "search", "--onlyvisible", "--name", pattern}).wait().status == 0) return true;
      action();
    }
    return false;
  }

  Outcome end_with(int signal) {
    if (!program) return {};
    program->send_signal(signal);
    return program->wait();
  }

  static void expect_drawing_kept(const Outcome& outcome) {
    EXPECT_THAT(outcome.err, HasSubstr("the Life scene is kept in"));
    const std::vector<std::string> recent = ui::RecentFiles().paths();
    ASSERT_FALSE(recent.empty());
    EXPECT_THAT(outcome.err, HasSubstr(recent.front()));
    EXPECT_TRUE(Json::parse(read_file(recent.front())).contains("start"));
  }

  std::optional<Process> program;
};
INSTANTIATE_TEST_SUITE_P(, Ending, ::testing::Values(render::DisplayPath::cpu, render::DisplayPath::interop),
                         path_name);

TEST_P(Ending, EachSignalKeepsUnsavedEdits) {
  for (const int signal : {SIGTERM, SIGHUP, SIGINT}) {
    start_and_draw();
    const Outcome outcome = end_with(signal);
    EXPECT_EQ(outcome.status, 128 + signal);
    expect_drawing_kept(outcome);
  }
}

TEST_P(Ending, LosingTheXServerKeepsUnsavedEdits) {
  start_and_draw();
  Process({"xdotool", "search", "--name", "^[*]Life", "windowkill"}).wait();
  const Outcome outcome = end_with(0);
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("the X server has gone"));
  expect_drawing_kept(outcome);
}

TEST_P(Ending, WithNothingUnsavedASignalLeavesNoDraft) {
  start({"life", "--size", "64x64"});
  EXPECT_EQ(end_with(SIGINT).status, 128 + SIGINT);
  EXPECT_FALSE(std::filesystem::exists(ui::drafts_folder()));
}

// NVRTC handles signals itself while it compiles, and this kernel takes it some seconds.
TEST_P(Ending, ASignalDuringACompilationIsStillOurs) {
  const Folder folder;
  const std::string kernel = folder.add("slow.cu", R"(
    template <int n, int k> constexpr int leaves = leaves<n - 1, 2 * k> + leaves<n - 1, 2 * k + 1>;
    template <int k> constexpr int leaves<0, k> = 1;
    static_assert(leaves<16, 1> > 0);)");
  start({"life", "--size", "64x64", "--kernel", kernel});
  EXPECT_EQ(end_with(SIGTERM).status, 128 + SIGTERM);
}

TEST_P(Ending, KernelTextIsKeptThoughNoSceneIsUnsaved) {
  open(all_workloads());
  shell().tab().editor()->edit("// typed a moment ago");
  ASSERT_TRUE(shell().rescue(ui::Shell::Rescue::unsaved_tabs));
  const auto drafts = ui::KernelDocument(shell().tab().editor()->contract()).drafts();
  ASSERT_EQ(drafts.size(), 1);
  EXPECT_EQ(read_file(drafts[0]), "// typed a moment ago");
  EXPECT_THAT(ui::RecentFiles().paths(), ::testing::IsEmpty());
}

class OldDriver : public WindowDriver {};
INSTANTIATE_TEST_SUITE_P(, OldDriver, ::testing::Values(render::DisplayPath::cpu), path_name);

TEST_P(OldDriver, TheWindowSaysWhyItRunsOnTheCpu) {
  const gpu::Probe probe{.present = true, .problem = "the NVIDIA driver is too old", .advice = "install driver 580"};
  ui::Shell shown(window(), all_workloads(), cli::make_workload_ui, probe, render::choose_display(probe, {}), {});
  shown.frame();
  const Notice told = shown.workspace().notice.value_or(Notice{});
  EXPECT_THAT(told.text, HasSubstr("the NVIDIA driver is too old; install driver 580"));
  EXPECT_TRUE(told.lasts);
}

}  // namespace
}  // namespace warpscope::test
