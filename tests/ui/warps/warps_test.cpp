// The Warps view and the simulated panes, driven in the real window.

#include "engine/model/teaching.hpp"
#include "support/window_driver.hpp"
#include "ui/editor/editor_state.hpp"
#include "ui/program/program_workspace.hpp"
#include "ui/warps/warp_colours.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

class Warps : public WindowDriver {
 protected:
  void open_window() {
    simulate_without_gpu();
    open(all_workloads());
  }

  [[nodiscard]] bool has_replays() {
    return eventually([&] {
      return !snapshot().running && !workspace().awaits_warps() && workspace().up_to_date() &&
             std::ranges::all_of(snapshot().panes, [](const PaneStatus& each) { return each.warps.replay != nullptr; });
    });
  }
  [[nodiscard]] const WarpReplay& replay(std::size_t index) const { return *pane(index).warps.replay; }
  [[nodiscard]] bool shows(const std::string& landmark) const { return shell().landmarks().contains(landmark); }
  // The number of the source line that makes the first pane's present access.
  [[nodiscard]] int present_line() const { return replay(0).lines.at(workspace().warps.step_of(replay(0))->line).line; }
  [[nodiscard]] bool marks_present_line() const { return shows("present line " + std::to_string(present_line())); }
};
ON_EVERY_DISPLAY_PATH(Warps);

TEST_P(Warps, EveryWorkloadHasThemOneClickFromItsFirstScreen) {
  open_window();
  for (const auto& workload : all_workloads()) {
    const std::string& name = workload->about().name;
    SCOPED_TRACE(name);
    click(workload->about().title);
    ASSERT_TRUE(eventually([&] { return workspace().loaded() && pane(0).step > 0 && panes_agree(); }));
    EXPECT_EQ(shows("simulated 0"), !on_gpu());
    EXPECT_EQ(pane(0).seconds_per_step.has_value(), on_gpu());
    look(name + "-first");

    click("side/Warps");
    ASSERT_TRUE(has_replays()) << pane(0).warps.lack << pane(1).warps.lack << pane(2).warps.lack;
    for (int step = 0; step < 3; ++step) click("next access");
    for (std::size_t index = 0; index < snapshot().panes.size(); ++index)
      EXPECT_TRUE(shows("counts " + std::to_string(index)));
    EXPECT_TRUE(marks_present_line());
    move_to(point_in("display path"));
    look(name + "-warps");
    click("side/Compare");
    EXPECT_TRUE(snapshot().running);
    EXPECT_EQ(notice(), "");
  }
}

TEST_P(Warps, AClickChoosesOneAndAKnobReplaysIt) {
  open_window();
  const glm::ivec2 tab = point_in("side/Warps");
  click("side/Warps");
  ASSERT_TRUE(has_replays());
  EXPECT_EQ(point_in("side/Warps"), tab);
  const std::int64_t step = pane(0).step;

  const std::int64_t first_block = replay(0).block_index;
  click("picture 0", {0.5, 0.2});
  ASSERT_TRUE(has_replays());
  EXPECT_LT(replay(0).block_index, first_block);
  for (std::size_t index = 0; index < 3; ++index)
    EXPECT_THAT(replay(index).lane_items, ::testing::Contains(workspace().warps.item)) << index;

  const auto stored_pixels = [&] { return std::ranges::count(look_at("lanes 0").pixels, ui::colours::stored); };
  EXPECT_EQ(stored_pixels(), 0);
  const int first_line = present_line();
  EXPECT_TRUE(marks_present_line());
  press("comma");
  EXPECT_GT(stored_pixels(), 500);
  EXPECT_GT(present_line(), first_line);
  EXPECT_TRUE(marks_present_line());
  click("play warp");
  EXPECT_TRUE(eventually([&] { return workspace().warps.position == 2; }));
  click("play warp");

  EXPECT_EQ(replay(0).steps.at(1).cost, 1);
  click("block");
  click("block/8x32");
  ASSERT_TRUE(has_replays());
  EXPECT_EQ(replay(0).block.x, 8);
  EXPECT_EQ(replay(0).steps.at(1).cost, 4);
  EXPECT_EQ(pane(0).step, step);
  EXPECT_TRUE(panes_agree());
  look("warps-narrow-block");
}

TEST_P(Warps, APaneSaysWhenItRunsAGeneralForm) {
  open_window();
  EXPECT_FALSE(shows("form 0"));
  click("rule");
  press("ctrl+a");
  type("B2/S/3");
  EXPECT_TRUE(eventually([&] { return shows("form 0") && shows("form 1") && shows("form 2"); }));
}

TEST_P(Warps, TheySayWhenTheSpeedIsTooLowForAKernelsDepth) {
  open_window();
  workspace().set_pace({.steps_per_frame = 1});
  click("side/Warps");
  ASSERT_TRUE(has_replays());
  EXPECT_FALSE(shows("caveat"));

  click("picker 0");
  click("picker 0/deep");
  ASSERT_TRUE(eventually([&] { return shows("caveat"); }));
  EXPECT_THAT(replay(0).caveat, ::testing::HasSubstr("needs 8 generations a frame"));
  look("warps-shallow");

  workspace().set_pace({.steps_per_frame = 8});
  EXPECT_TRUE(eventually([&] { return pane(0).warps.replay && !shows("caveat"); }));
}

TEST_P(Warps, TheSourceOnShowIsCopiedAndExported) {
  open_window();
  const Folder folder;
  const Workload& life = workspace().workload();
  click("side/Source");
  look("teaching-source");
  EXPECT_GT(look_at("picture 0").height, 60);
  click("Export 1");
  type(folder / "tile.cu");
  EXPECT_EQ(read_file(folder / "tile.cu"), whole_program(life, life.implementation("shared")));
  click("Edit a copy 1");
  EXPECT_THAT(shell().tab().editor()->document().source().text,
              ::testing::StartsWith(std::string(life.about().files.at("src/workloads/life/kernels/shared.cu"))));
}

TEST_P(Warps, AUsersKernelHasThemToo) {
  open_window();
  click("side/Source");
  click("Edit a copy 1");
  const auto has_own_pane = [&] { return snapshot().panes.back().candidate.implementation->runs_in_worker; };
  ASSERT_TRUE(eventually(has_own_pane) || eventually(has_own_pane)) << notice();
  const std::size_t own = snapshot().panes.size() - 1;
  click("side/Warps");
  ASSERT_TRUE(has_replays()) << pane(own).warps.lack;
  click("picture " + std::to_string(own), {0.4, 0.3});
  ASSERT_TRUE(has_replays());
  EXPECT_THAT(replay(own).lane_items, ::testing::Contains(workspace().warps.item));
  EXPECT_TRUE(shows("counts " + std::to_string(own)));
  EXPECT_TRUE(shows("present line " + std::to_string(replay(own).lines.at(replay(own).steps.at(0).line).line)));
  move_to(point_in("display path"));
  look("warps-own-kernel");
}

TEST_P(Warps, ACopyOfRaysKernelIsAWholeProgram) {
  open_window();
  click("Rays");
  ASSERT_TRUE(eventually([&] { return workspace().loaded(); }));
  const Workload& rays = workspace().workload();
  click("side/Source");
  click("Edit a copy 0");
  ASSERT_TRUE(shell().shows_programs());
  ui::OpenProgram& copy = shell().programs().program();
  EXPECT_EQ(copy.file().text(), whole_program(rays, rays.implementation("global")));
  ASSERT_TRUE(eventually([&] { return !shell().programs().busy(); }));
  ASSERT_NE(copy.latest(), nullptr) << copy.obstacle();
  EXPECT_EQ(copy.latest()->report.verdict, inspect::Verdict::passed);
  look("rays-copy");
}

TEST_P(Warps, TheHostsImplementationsAreOneClickAway) {
  open_window();
  ASSERT_EQ(shows("machine/CPU"), !on_gpu());
  if (on_gpu()) return;
  click("machine/CPU");
  ASSERT_TRUE(eventually([&] { return !pane(0).simulated && pane(0).seconds_per_step; }));
  EXPECT_EQ(pane(0).candidate.implementation->where, Where::host);
  click("side/Warps");
  click("Show the GPU kernels");
  EXPECT_TRUE(has_replays());
}

}  // namespace
}  // namespace warpscope::test
