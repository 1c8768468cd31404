// The Program tab, worked as a new user would.

#include <cstdlib>

#include "engine/warps/touches.hpp"
#include "support/inspecting.hpp"
#include "support/window_driver.hpp"
#include "ui/program/program_workspace.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test::program_window_tests {
namespace {

using ::testing::HasSubstr;
using Side = ui::ProgramWorkspace::Side;

class ProgramWindow : public WindowDriver {
 protected:
  void open_window() {
    setenv("XDG_CACHE_HOME", test_cache().c_str(), 1);
    simulate_without_gpu();
    open(all_workloads());
  }

  // Opens a copy of a test's program through the dialog.
  std::filesystem::path open_copy(const std::string& name) {
    std::filesystem::path path = folder.add(name, read_file(test_program("program/programs/" + name)));
    open_path(path);
    return path;
  }

  void open_path(const std::filesystem::path& path) {
    press("ctrl+o");
    type(path);
    ASSERT_TRUE(eventually([&] { return shell().shows_programs(); })) << notice();
  }

  [[nodiscard]] ui::ProgramWorkspace& programs() const { return shell().programs(); }
  [[nodiscard]] ui::OpenProgram& opened() const { return programs().program(); }
  [[nodiscard]] const inspect::Report& report() const { return opened().latest()->report; }
  [[nodiscard]] ui::LaunchPane& launch_pane(std::size_t index) const { return *programs().panes.at(index); }
  [[nodiscard]] bool shows(const std::string& landmark) const { return shell().landmarks().contains(landmark); }

  // Until the chosen program has run, and the panes have all that they asked for.
  void finish_run() {
    ASSERT_TRUE(eventually(
        [&] { return !opened().is_running() && std::ranges::none_of(programs().panes, &ui::LaunchPane::busy); }));
    settle();
    ASSERT_NE(opened().latest(), nullptr) << opened().obstacle();
  }

  void set_constant(const std::string& name, const std::string& value) {
    click("constant " + name);
    type(value);
  }

  // Finds a text in the editor, and types over it.
  void replace(const std::string& old_text, const std::string& new_text) {
    press("ctrl+f");
    xdotool({"type", old_text});
    press("Escape");
    xdotool({"key", "--repeat", std::to_string(old_text.size()), "--delay", "1", "Delete"});
    xdotool({"type", new_text});
  }

  [[nodiscard]] const simulator::Step& present_step() const {
    const WarpReplay& replay = *launch_pane(programs().chosen_pane).replay.value();
    return replay.steps.at(programs().warps.position_in(replay));
  }

  Folder folder;
};

// The tab draws alike on both paths of a GPU.
INSTANTIATE_TEST_SUITE_P(, ProgramWindow, ::testing::Values(render::DisplayPath::cpu, render::DisplayPath::interop),
                         path_name);

TEST_P(ProgramWindow, ATransposesBankConflictsAreFoundAndPaddedAway) {
  open_window();
  EXPECT_TRUE(shows("purpose"));
  look("program-first-screen");
  click("Help");
  look("program-help");
  click("builtin:transpose");
  finish_run();
  ASSERT_GE(programs().panes.size(), 2);
  EXPECT_EQ(programs().programs.size(), 2);
  EXPECT_EQ(launch_pane(1).title(), "transpose_shared");
  EXPECT_EQ(launch_pane(1).difference.value()->different_count, 0);
  EXPECT_GT(launch_pane(1).launch()->counters.bank_conflicts, 0);
  ASSERT_TRUE(eventually([&] { return !programs().busy(); }));
  EXPECT_EQ(launch_pane(2).difference.value()->different_count, 0);
  move_to(point_in("picture 1"));
  look("program-transpose");

  click("program side/Warps");
  click("picture 1");
  finish_run();
  press("comma");
  press("comma");
  EXPECT_EQ(conflicts_of(present_step()), 31);
  click("PTX");
  ASSERT_TRUE(eventually([&] { return programs().ptx.value() != nullptr; }));
  EXPECT_THAT(*programs().ptx.value(), HasSubstr("ld.shared"));
  look("program-conflicts");

  const std::string text = opened().file().text();
  const Stopwatch since_change;
  click("raise padding");
  finish_run();
  RecordProperty("seconds_from_change_to_picture", std::to_string(since_change.seconds()));
  EXPECT_EQ(launch_pane(1).launch()->counters.bank_conflicts, 0);
  EXPECT_EQ(present_step().space, ptx::Space::shared);
  EXPECT_EQ(conflicts_of(present_step()), 0);
  EXPECT_EQ(opened().file().text(), text);

  click("panes/4");
  finish_run();
  EXPECT_EQ(launch_pane(3).title(), "transpose_shared, last run");
  EXPECT_GT(launch_pane(3).launch()->counters.bank_conflicts, 0);
  look("program-padded");
  click("Write into the text");
  EXPECT_THAT(opened().file().text(), HasSubstr("padding = 1;"));

  click("program side/Race");
  EXPECT_EQ(shows("Race the panes"), on_gpu());
  if (!on_gpu()) return;
  click("Race the panes");
  ASSERT_TRUE(eventually([&] { return !programs().busy(); }));
  ASSERT_NE(programs().race.value(), nullptr) << programs().race.error();
  EXPECT_EQ(std::ranges::count_if(programs().race.value()->measurements.at(0).results, &RaceResult::timed), 4);
  look("program-race");
  click("program race/Roofline");
  EXPECT_TRUE(shows("roofline"));
  look("program-roofline");
  click("program race/Constants");
  click("swept constant 0");
  click("swept constant 0/padding");
  click("Sweep");
  ASSERT_TRUE(eventually([&] { return !programs().busy(); }));
  look("program-sweep");
  click("cell padding=2");
  EXPECT_EQ(opened().changed_constants(), (program::ConstantValues{{"padding", 2}}));
}

TEST_P(ProgramWindow, AMissingBarrierIsFoundAtItsStepAndPutIn) {
  open_window();
  click("Program");
  look("program-welcome");
  click("builtin:transpose-exercise");
  finish_run();
  ASSERT_EQ(report().findings.size(), 1);
  const inspect::Finding finding = report().findings.front();
  EXPECT_EQ(finding.code, simulator::Code::race);
  look("program-race-finding");

  click("finding 0");
  finish_run();
  EXPECT_EQ(programs().side, Side::warps);
  const inspect::Place& place = finding.places.front();
  const WarpReplay& replay = *launch_pane(0).replay.value();
  EXPECT_EQ(std::pair(replay.block_index, replay.warp),
            std::pair(place.site.block, place.site.thread / simulator::warp_size));
  EXPECT_EQ(present_step().space, ptx::Space::shared);
  EXPECT_TRUE(shows("present line " + std::to_string(place.line)));
  look("program-race-step");

  click("program side/Code");
  EXPECT_EQ(opened().file().editor.cursor_line(), place.line);
  opened().file().editor.go_to(std::min(place.line, finding.places.at(1).line));
  settle();
  press("End");
  press("Return");
  xdotool({"type", "__syncthreads();"});
  EXPECT_THAT(opened().file().text(), HasSubstr(";\n  __syncthreads();\n"));
  press("ctrl+b");
  finish_run();
  EXPECT_EQ(report().verdict, inspect::Verdict::passed);
}

TEST_P(ProgramWindow, ALifeProgramWithItsLaunchSwappedAndItsPitchIgnoredIsMended) {
  open_window();
  const std::filesystem::path path = open_copy("life.cu");
  finish_run();
  EXPECT_THAT(report().findings.at(0).text, HasSubstr("swapped"));
  EXPECT_TRUE(programs().panes.empty());
  click("finding 0");
  EXPECT_EQ(opened().file().editor.cursor_line(), marked_line(path, "launch"));
  look("program-life-swapped");

  replace("block, grid>", "grid, block>");
  press("ctrl+b");
  finish_run();
  EXPECT_EQ(report().findings.at(0).code, simulator::Code::uninitialised);
  // On a card that finding does not stop the launch, and the rows that it misses stay unwritten there too.
  EXPECT_EQ(launch_pane(0).values.value()->layout.summary(), "96 × 192 uint8");
  EXPECT_EQ(launch_pane(0).values.value()->unwritten_count, 96 * (192 - 96 * 192 / 512));
  click("colouring/Unwritten");
  look("program-life-pitch");
  EXPECT_THAT(read_file(path), HasSubstr("<<<block, grid>>>"));

  replace("width;  // row", "pitch;");
  press("ctrl+s");
  finish_run();
  EXPECT_EQ(report().verdict, inspect::Verdict::passed) << opened().file().text();
  EXPECT_EQ(opened().output(), "right\n");
  EXPECT_EQ(read_file(path), opened().file().text());
  click("colouring/Block");
  finish_run();
  move_to(point_in("picture 0"));
  look("program-life-mended");
}

class ProgramTroubles : public ProgramWindow {};
INSTANTIATE_TEST_SUITE_P(, ProgramTroubles, ::testing::Values(render::DisplayPath::cpu), path_name);

TEST_P(ProgramTroubles, ACrashAHangAndAFloodLeaveTheTextAndTheOtherPanes) {
  open_window();
  open_copy("arrays.cu");
  finish_run();
  const std::filesystem::path path = open_copy("troubles.cu");
  ASSERT_TRUE(eventually([&] { return programs().programs.size() == 2; }));
  finish_run();
  ASSERT_EQ(programs().panes.size(), 4);
  const std::shared_ptr<const program::ArrayValues> picture = launch_pane(0).values.value();

  set_constant("trouble", "1");
  finish_run();
  EXPECT_EQ(report().verdict, inspect::Verdict::crashed);
  look("program-crash");

  opened().options.limits.seconds = 1;
  set_constant("trouble", "2");
  finish_run();
  EXPECT_EQ(report().verdict, inspect::Verdict::timed_out);

  opened().options.limits.seconds = 600;
  set_constant("trouble", "3");
  ASSERT_TRUE(eventually([&] { return opened().output().starts_with("[earlier output"); }));
  EXPECT_LT(opened().output().size(), 33 << 10);
  look("program-flood");
  click("Stop");
  EXPECT_FALSE(opened().is_running());

  // A save in another editor runs it too, and an error there leaves the last run in its pane.
  EXPECT_EQ(opened().file().text(), read_file(path));
  folder.add("troubles.cu", read_file(path) + "oops\n");
  ASSERT_TRUE(eventually([&] { return report().verdict == inspect::Verdict::compile_error; }));
  EXPECT_EQ(launch_pane(3).values.value()->at(31), 31);
  EXPECT_EQ(launch_pane(0).values.value(), picture);
}

TEST_P(ProgramTroubles, AnArraysLayoutIsChangedAndClosingKeepsUnsavedText) {
  open_window();
  open_copy("arrays.cu");
  finish_run();
  click("shape 0");
  click("array width");
  type("20");
  click("array type");
  click("array type/double");
  finish_run();
  EXPECT_EQ(launch_pane(0).values.value()->layout.summary(), "20 × 24 double");
  look("program-layout");
  click("As inferred");
  press("Escape");
  click("moment/Before");
  finish_run();
  EXPECT_EQ(launch_pane(0).values.value()->unwritten_count, 40 * 24);

  replace("done", "kept");
  click("More");
  click("Close");
  EXPECT_TRUE(programs().programs.empty());
  const std::string told = notice();
  ASSERT_THAT(told, HasSubstr("kept in /"));
  EXPECT_THAT(read_file(told.substr(told.find('/'))), HasSubstr("\"kept\""));
}

TEST_P(ProgramTroubles, ASceneKeepsTheTextAndRunsNothingUntilAsked) {
  open_window();
  open_path(source_folder() / "tests/program/saved/program-scene-1.json");
  click("raise n");
  EXPECT_FALSE(opened().is_running());
  EXPECT_EQ(opened().latest(), nullptr);
  look("program-scene");
  click("Run");
  finish_run();
  EXPECT_EQ(opened().output(), "two words\n");
  EXPECT_EQ(launch_pane(0).values.value()->layout.summary(), "16 × 32 uint8");

  press("ctrl+e");
  press("ctrl+a");
  type(folder / "again.json");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder / "again.json"); })) << notice();
  const Json saved = Json::parse(read_file(folder / "again.json")).at("programs").at(0);
  EXPECT_EQ(saved.at("sources").at(0).at("text"), opened().file().text());
  EXPECT_EQ(saved.at("constants").at("n"), 128);
}

TEST_P(ProgramTroubles, TheCommandOpensAProgramWithItsFlags) {
  folder.add("sum.cu",
             "#include <cstdio>\nint main(int, char** words) {\n  std::fclose(std::fopen(words[WHICH], \"w\"));\n}\n");
  const Outcome outcome = Process(inspect_command_line({"sum.cu", "-DWHICH=2", "--on", "simulator", "--frames", "2",
                                                        "--json", "--", "a", "b"},
                                                       folder.path()))
                              .wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(Json::parse(outcome.out).at("first_picture_ms"), 0);
  EXPECT_TRUE(std::filesystem::exists(folder / "b"));
}

}  // namespace
}  // namespace warpscope::test::program_window_tests
