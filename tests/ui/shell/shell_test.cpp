#include <future>
#include <nlohmann/json.hpp>

#include "support/ripple.hpp"
#include "support/window_driver.hpp"
#include "ui/files/text_size.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

using Shell = WindowDriver;
ON_EVERY_DISPLAY_PATH(Shell);

TEST_P(Shell, AOneShotWorkloadGetsATabPanesAndAComparison) {
  std::vector workloads = all_workloads();
  workloads.push_back(std::make_shared<FaultyRippleWorkload>());
  open(workloads);
  click("Ripple");
  click("panes/2");
  ASSERT_TRUE(eventually([&] { return pane(0).step == 1 && panes_agree() && workspace().up_to_date(); }));
  const Image before = look_at("picture 1");
  EXPECT_NE(before.at(before.width / 2, before.height / 2), to_pixel({}));

  click("wavelength", {0.9, 0.5});
  EXPECT_GT(snapshot().problem->settings.real("wavelength"), 80);
  EXPECT_TRUE(eventually([&] { return panes_agree() && look_at("picture 1").pixels != before.pixels; }));
  click("picker 1");
  click("picker 1/too-high");
  EXPECT_TRUE(eventually([&] { return pane(1).difference.value_or(Difference{}).count == 1; }));
  look("one-shot");
}

TEST_P(Shell, ASplitterResizesThePictures) {
  open(all_workloads());
  press("Return");
  const int before = workspace().painted_view().size.y;
  const glm::ivec2 grip = point_in("plot splitter");
  drag(1, grip, grip - glm::ivec2(0, 100));
  EXPECT_NEAR(workspace().painted_view().size.y, before - (on_gpu() ? 50 : 100), 1);
}

TEST_P(Shell, LargerTextEnlargesTheLayoutAndIsKept) {
  const auto tab_height = [&] { return point_in("Rays", {0, 1}).y - point_in("Rays", {0, 0}).y; };
  open(all_workloads());
  const int before = tab_height();
  click("View");
  click("Text size");
  click("150%");
  EXPECT_TRUE(eventually([&] { return std::abs(2 * tab_height() - 3 * before) <= 4; })) << tab_height();
  EXPECT_EQ(ui::saved_text_size(), 150);
}

TEST_P(Shell, AStaleWaylandVariableDoesNotHideX11) {
  close();
  const Outcome outcome = Process({"env", "WAYLAND_DISPLAY=gone", program_path(), "life", "--frames", "1",
                                   "--display-path", std::string(name_of(GetParam()))})
                              .wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_P(Shell, TheProgramsWindowIsNamedWarpscopeAndQuitsCleanly) {
  close();
  const Folder folder;
  Process program(
      {program_path(), "--display-path", std::string(name_of(GetParam())), "--screenshot", folder / "last.png"});
  const Outcome keys = Process({"timeout", "30", "xdotool", "search", "--sync", "--onlyvisible", "--name",
                                "Life - Warpscope", "mousemove", "300", "10", "key", "--window", "0", "ctrl+q"})
                           .wait();
  ASSERT_EQ(keys.status, 0) << keys.err;
  const Outcome outcome = program.wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(read_file(folder / "last.png"), ::testing::StartsWith("\x89PNG"));
}

// --frames gives up when the window sleeps, so a slow load must keep it awake.
TEST_P(Shell, TheWindowStaysAwakeUntilItHasShownACommandsResult) {
  open(all_workloads());
  workspace().engine().post([](Session& session) { session.set_running(false); });
  ASSERT_TRUE(eventually([&] { return shell().asleep(); }));

  std::promise<void> began;
  std::promise<void> may_end;
  workspace().engine().post([&began, released = may_end.get_future().share()](Session& session) {
    began.set_value();
    released.wait();
    session.set_pane_count(1);
  });
  began.get_future().wait();
  EXPECT_FALSE(shell().asleep());
  may_end.set_value();
  ASSERT_TRUE(soon([&] { return workspace().engine().snapshot()->panes.size() == 1; }));
  EXPECT_FALSE(shell().asleep());
  EXPECT_TRUE(eventually([&] { return shell().asleep(); }));
  EXPECT_EQ(snapshot().panes.size(), 1);
}

TEST_P(Shell, FramesReportsOnThePathThatWasAskedFor) {
  close();
  const std::string path(name_of(GetParam()));
  const Outcome outcome =
      Process({program_path(), "life", "--size", "64x64", "--frames", "3", "--display-path", path, "--json"}).wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json report = Json::parse(outcome.out);
  EXPECT_EQ(report.at("display_path"), path);
  for (const char* field : {"pictures_per_second", "first_frame_ms", "painting_ms", "comparing_ms", "interop_ms"})
    EXPECT_GT(report.at(field), 0) << field;
  EXPECT_LE(report.at("first_frame_ms"), report.at("first_picture_ms"));
}

TEST_P(Shell, FramesAreTimedThroughARaceAndADrag) {
  close();
  std::vector<std::string> command{program_path(), "rays", "plate", "--grid", "16", "--frames", "20", "--json"};
  command.insert(command.end(), {"--window-size", "800x500", "--display-path", std::string(name_of(GetParam()))});
  command.insert(command.end(), {"--race", "--drag", "grid=12", "--drag", "grid=20"});
  const Outcome outcome = Process(command).wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json report = Json::parse(outcome.out);
  for (const char* field : {"longest_race_frame_ms", "longest_drag_frame_ms", "drag_pictures_per_second"})
    EXPECT_GT(report.at(field), 0) << field;

  EXPECT_EQ(Process({program_path(), "rays", "plate", "--window", "--race"}).wait().status, 2);
}

}  // namespace
}  // namespace warpscope::test
