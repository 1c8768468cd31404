#include <GLFW/glfw3.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "engine/model/availability.hpp"
#include "support/dead_display.hpp"
#include "support/gpu_faults.hpp"
#include "support/heap.hpp"
#include "support/planting.hpp"
#include "support/window_driver.hpp"
#include "ui/editor/editor_state.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

class WindowFaults : public WindowDriver {
 protected:
  [[nodiscard]] ui::Startup paused_on(std::size_t index, const Values& values) const {
    return {index, workloads.at(index)->prepare(values, {}), {.window = {{"running", "off"}}}};
  }

  void open_small_board() { open(workloads, paused_on(0, {{"size", Size{96, 64}}, {"soup", 0.4}})); }

  // Sends input with xdotool, without waiting for the work that the input starts.
  void send(std::vector<std::string> words) {
    words.insert(words.begin(), "xdotool");
    Process process(words);
    ASSERT_TRUE(eventually([&] { return !process.running() && !shell().saw_input(); }));
  }

  // Runs this test again in a child process, and returns true. In that child it returns false, and the test goes on.
  bool ran_in_child_process() {
    if (std::getenv("WARPSCOPE_TEST_ALONE") != nullptr) return false;
    close();
    const auto& test = *::testing::UnitTest::GetInstance()->current_test_info();
    const Outcome outcome = Process({"env", "WARPSCOPE_TEST_ALONE=1", std::filesystem::read_symlink("/proc/self/exe"),
                                     std::string("--gtest_filter=") + test.test_suite_name() + '.' + test.name()})
                                .wait();
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, ::testing::HasSubstr("[  PASSED  ] 1 test"));
    return true;
  }

  WorkloadList workloads = all_workloads();
  Folder folder;
};
ON_EVERY_DISPLAY_PATH(WindowFaults);

using CardFaults = WindowFaults;
INSTANTIATE_TEST_SUITE_P(, CardFaults, ::testing::Values(render::DisplayPath::interop, render::DisplayPath::copy),
                         path_name);

TEST_P(WindowFaults, ResizingMinimisingAndSwitchingLeakNothing) {
  open_small_board();
  for (std::size_t index = 1; index < workloads.size(); ++index)
    shell().activate(paused_on(index, workloads[index]->jobs().verify().front().values));
  glfwSetWindowSizeLimits(window().handle(), GLFW_DONT_CARE, GLFW_DONT_CARE, GLFW_DONT_CARE, GLFW_DONT_CARE);

  // Each lap ends in the same state. A window of one pixel stands in for a minimised one, since X allows no size of 0.
  const auto lap = [&](int turns) {
    for (int turn = turns; turn-- > 0;) {
      shell().activate({turn % workloads.size()});
      workspace().engine().post([turn](Session& session) {
        const auto implementations =
            runnable(session.workload(), *session.snapshot().problem, session.context().probe());
        session.set_pane_count(1 + turn % 3);
        session.set_pane(0, {implementations.at(turn / 5 % implementations.size())});
        session.reset();
        session.step(1);
      });
      workspace().resize_view({0, 0});
      workspace().request_pictures();
      const bool minimised = turn % 4 == 3;
      glfwSetWindowSize(window().handle(), minimised ? 1 : 700 + turn % 13 * 7, minimised ? 1 : 160 + turn % 7 * 9);
      shell().frame();
      EXPECT_EQ(notice(), "");
    }
    for (std::size_t index = 0; index < workloads.size(); ++index) {
      shell().activate({index});
      // What was kept for undo is no leak, and loading drops it.
      workspace().engine().post([](Session& session) { session.load(session.snapshot().problem); });
      settle();
    }
    window().finish();
  };
  // The first lap is a warm-up: CUDA loads each kernel and grows its pools at first use, and NVRTC holds 20 MB while it
  // compiles.
  lap(on_gpu() ? 1000 : 60);
  const std::int64_t held = gpu_resources_held();
  const std::int64_t heap = heap_bytes();
  // Mesa draws slowly, and its memory use swings by some megabytes, so it gets a looser limit. Switching
  // implementations has a stricter test that needs no window.
  const bool on_card = GetParam() == render::DisplayPath::interop;
  lap(on_gpu() ? 1000 : 300);
  EXPECT_LT(heap_bytes() - heap, on_card ? 1 << 20 : 8 << 20);
  EXPECT_EQ(gpu_resources_held(), held);
  EXPECT_GT(workspace().view.scale, 0);
}

TEST_P(WindowFaults, AFileThatNeverAnswersDoesNotStallTheWindow) {
  open_small_board();
  press("Return");
  const std::string stuck = folder / "stuck.csv";
  ASSERT_EQ(mkfifo(stuck.c_str(), 0600), 0);
  press("ctrl+o");
  xdotool({"type", "--delay", "1", stuck});
  send({"key", "Return"});
  const std::int64_t pictures = workspace().pictures_shown();
  ASSERT_TRUE(eventually([&] { return workspace().pictures_shown() > pictures + 5 && shell().busy(); }));

  send({"key", "ctrl+o"});
  ASSERT_TRUE(eventually([] { return ImGui::GetIO().WantTextInput; }));
  send({"type", "--delay", "1", folder.add("row.rle", "3o!")});
  press("Return");
  EXPECT_TRUE(eventually([&] { return snapshot().problem->settings.text("pattern") == folder / "row.rle"; }))
      << notice();
  ::close(::open(stuck.c_str(), O_RDWR));
}

TEST_P(WindowFaults, ASaveJustBeforeClosingIsMadeOrReported) {
  open_small_board();
  const auto keep_busy = [&] {
    workspace().engine().post([](Session& /*session*/) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); });
  };
  keep_busy();
  shell().tab().save_scene(folder / "last.json");
  shell().finish();
  EXPECT_EQ(Json::parse(read_file(folder / "last.json")).at("workload"), "life");
  keep_busy();
  shell().tab().save_scene(folder / "absent/last.json");
  EXPECT_THAT([&] { shell().finish(); }, refuses_with<MachineError>("cannot write"));
}

TEST_P(WindowFaults, WhenTheDisplayDiesEveryTabsWorkIsKept) {
  open_small_board();
  workspace().engine().post([](Session& session) {
    session.step(3);
    session.edit([problem = session.snapshot().problem](warpscope::Run& run, Context& context) {
      plant_fault(0, *problem, {0, {5, 7}})(run, context);
    });
  });
  settle();
  shell().tab().save_scene(folder / "before.json");
  settle();
  shell().activate(paused_on(1, workloads[1]->jobs().verify().front().values));
  settle();

  kill_display_after(1);
  EXPECT_THROW(static_cast<void>(eventually([] { return false; })), render::DisplayLost);
  shell().tab().editor()->edit("// typed a moment ago");
  ASSERT_TRUE(shell().rescue());
  const auto drafts = ui::KernelDocument(shell().tab().editor()->contract()).drafts();
  ASSERT_EQ(drafts.size(), 1);
  EXPECT_EQ(read_file(drafts[0]), "// typed a moment ago");
  const std::vector<std::string> recent = ui::RecentFiles().paths();
  ASSERT_EQ(recent.size(), 2);
  EXPECT_EQ(Json::parse(read_file(recent[0])).at("workload"), workloads[1]->about().name);
  EXPECT_EQ(read_file(recent[1]), read_file(folder / "before.json"));
}

TEST_P(WindowFaults, ADeadDisplayGivesAnErrorAndNoBlackScreenshot) {
  close();
  const Outcome outcome =
      Process({program_path() + "_tests", dying_display_flag, "life", "--size", "96x64", "--window", "--frames", "21",
               "--display-path", std::string(render::name_of(GetParam())), "--screenshot", folder / "shot.png"})
          .wait();
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, ::testing::ContainsRegex("stopped drawing.*\n.*scene is kept in .*life-.*json"));
  EXPECT_FALSE(std::filesystem::exists(folder / "shot.png"));
}

TEST_P(CardFaults, OutOfMemoryLeavesTheWindowWorkingAndSaysWhatWouldFit) {
  open_small_board();
  const Implementation* before = pane(1).candidate.implementation;
  {
    const FullCard card;
    click("picker 1");
    click("picker 1/global");
    EXPECT_THAT(notice(), ::testing::ContainsRegex("GPU memory did not fit.*would fit"));
    EXPECT_EQ(pane(1).candidate.implementation, before);
    look("out-of-memory");
    // The pictures now need larger buffers.
    workspace().engine().post([](Session& session) { session.set_pane_count(1); });
    ASSERT_TRUE(eventually([&] { return snapshot().panes.size() == 1; }));
    workspace().notice.reset();
    ASSERT_TRUE(eventually([&] { return !notice().empty(); }));
  }
  press("Escape");
  const std::int64_t pictures = workspace().pictures_shown();
  press("Return");
  EXPECT_TRUE(eventually([&] { return workspace().pictures_shown() > pictures + 3 && pane(0).step > 3; }));
  EXPECT_EQ(notice(), "");
}

TEST_P(CardFaults, AfterAFatalErrorTheSceneIsSavedAndOtherTabsRunOnTheCpu) {
  if (ran_in_child_process()) return;
  open_small_board();
  workspace().engine().post([](Session& session) {
    session.edit([problem = session.snapshot().problem](warpscope::Run& run, Context& context) {
      plant_fault(0, *problem, {0, {5, 7}})(run, context);
    });
    session.step(3);
  });
  ASSERT_TRUE(eventually([&] { return pane(0).step == 3; }));
  shell().tab().save_scene(folder / "before.json");
  settle();

  lose_gpu();
  press("Return");
  ASSERT_TRUE(eventually([&] { return notice().starts_with("The GPU has stopped"); })) << notice();
  look("fatal");
  click("presets");
  click("presets/" + workspace().presets().back().name);
  press("ctrl+e");
  type(folder / "after.json");
  EXPECT_THAT(notice(), ::testing::StartsWith("Saved"));
  const Json before = Json::parse(read_file(folder / "before.json"));
  const Json after = Json::parse(read_file(folder / "after.json"));
  for (const char* key : {"settings", "panes", "start"}) EXPECT_EQ(after.at(key), before.at(key)) << key;

  click("Nearest");
  EXPECT_TRUE(eventually([&] { return workspace().pictures_shown() > 1; }));
  EXPECT_EQ(pane(0).candidate.implementation->where, Where::host);
  look("after-fatal");
}

}  // namespace
}  // namespace warpscope::test
