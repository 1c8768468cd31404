// The views that compare and explain, driven in the real window.

#include "cli/request.hpp"
#include "engine/compare/difference_map.hpp"
#include "support/planting.hpp"
#include "support/window_driver.hpp"
#include "ui/files/scene_command.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

using ::testing::HasSubstr;

std::int64_t count_of(const Image& image, Pixel colour) { return std::ranges::count(image.pixels, colour); }

class Explaining : public WindowDriver {
 protected:
  // Opens a workload paused at `step`, with the named implementations in its panes.
  void open_on(std::size_t workload, const Values& values, std::int64_t step,
               const std::vector<const char*>& names = {}) {
    const Workload& chosen = *workloads.at(workload);
    ui::Startup startup{workload, chosen.prepare(values, {})};
    for (const char* name : names) startup.scene.panes.push_back({&chosen.implementation(name)});
    startup.scene.window = {{"running", "off"}, {"step", step}};
    open(workloads, startup);
    ASSERT_TRUE(eventually([&] { return pane(0).step == step && panes_agree() && workspace().up_to_date(); }));
  }

  void plant(Point at) {
    workspace().engine().post(
        [at](Session& session) { session.edit(plant_fault(1, *session.snapshot().problem, {0, at})); });
    settle();
  }

  [[nodiscard]] const Report& report() const { return *shell().layout().race_panel().shown(workspace()); }
  [[nodiscard]] bool shows(const std::string& landmark) const { return shell().landmarks().contains(landmark); }

  void look_at_tabs(const std::string& name, std::initializer_list<const char*> tabs) {
    for (const char* tab : tabs) {
      click(std::string("race/") + tab);
      move_to(point_in("display path"));
      look(name + "-" + tab);
    }
  }

  const WorkloadList& workloads = all_workloads();
  const Folder folder;
};
ON_EVERY_DISPLAY_PATH(Explaining);

TEST_P(Explaining, OneWrongCellIsFoundInEachView) {
  open_on(0, {{"size", Size{1500, 1100}}, {"soup", 0.3}}, 2);
  plant({1203, 877});
  press("f");
  click("view/Diff");
  EXPECT_GE(count_of(look_at("picture 0"), to_pixel(wrong_colour())), 16);
  look("difference");

  click("Go to first difference");
  EXPECT_EQ(workspace().view.centre, glm::dvec2(1203.5, 877.5));
  move_to(point_in("picture 0"));
  ASSERT_THAT(snapshot().inspected, ::testing::ElementsAre(ElementAt{0, {1203, 877}}));
  EXPECT_NE(pane(1).values, pane(0).values);
  EXPECT_EQ(pane(2).values, pane(0).values);
  look("difference-close");

  const auto cell_colour = [&] {
    move_to(point_in("display path"));
    const Image picture = look_at("picture 0");
    return picture.at(picture.width / 2 + 4, picture.height / 2 + 3);
  };
  click("view/Flip");
  const Pixel baseline = cell_colour();
  xdotool({"keydown", "q"});
  const Pixel other = cell_colour();
  look("flip");
  xdotool({"keyup", "q"});
  EXPECT_NE(other, baseline);
  EXPECT_EQ(cell_colour(), baseline);

  click("view/Wipe");
  drag(1, point_in("wipe"), point_in("picture 0", {0.3, 0.4}));
  EXPECT_EQ(cell_colour(), other);
  look("wipe");
  drag(1, point_in("wipe"), point_in("picture 0", {0.7, 0.4}));
  EXPECT_EQ(cell_colour(), baseline);
  click("Pause at first difference");
  EXPECT_TRUE(snapshot().pauses_at_difference);
}

TEST_P(Explaining, AWorkloadWithAnotherPictureGetsItsFieldsAndItemsLaidOut) {
  open_on(1, {{"target", "duct"}, {"freq", "2GHz:2.2GHz:0.1GHz"}, {"phi", "0:39:1"}, {"density", 5.0}}, 40);
  plant({5, 31});
  click("Go to first difference");
  EXPECT_EQ(workspace().comparison.mode, ui::Comparison::Mode::difference);
  move_to(point_in("picture 0"));
  EXPECT_THAT(snapshot().inspected, ::testing::ElementsAre(ElementAt{0, {5, 31}}));
  press("f");
  EXPECT_GE(count_of(look_at("picture 0"), to_pixel(wrong_colour())), 16);
  look("rays-difference");

  click("view/Panes");
  press("w");
  press("bracketright");
  move_to(point_in("picture 1", {0.55, 0.55}));
  EXPECT_TRUE(workspace().shows_diagram());
  look("rays-work");
}

TEST_P(Explaining, EveryWorkloadsOpeningSceneHasEachViewAndACommand) {
  open(workloads);
  for (const auto& entry : workloads) {
    const Workload::Description& about = entry->about();
    click(about.title);
    ASSERT_TRUE(eventually([&] { return workspace().loaded() && pane(0).step > 0 && panes_agree(); })) << about.name;
    press("Return");
    press("w");
    move_to(point_in("picture 1", {0.55, 0.6}));
    look(about.name + "-opening-work");
    press("w");
    click("view/Diff");
    move_to(point_in("picture 0", {0.4, 0.6}));
    EXPECT_FALSE(snapshot().inspected.empty()) << about.name;
    look(about.name + "-opening-difference");
    EXPECT_NO_THROW(cli::parse_arguments(ui::as_arguments(shell().tab().scene()), workloads)) << about.name;
    EXPECT_EQ(notice(), "");
  }
}

TEST_P(Explaining, PlotsThatDoNotFitSideBySideTakeTurns) {
  struct Turns {
    const char* workload;
    std::array<std::string, 2> buttons;
    std::array<std::string, 2> plots;
  };
  open(workloads);
  for (const Turns& each : {Turns{"Rays", {"Polar", "RCS"}, {"polar", "cross-section"}},
                            Turns{"Stack", {"Pixel", "Values"}, {"column", "histogram"}},
                            Turns{"Genes", {"States", "Levels"}, {"still moving", "courses"}},
                            Turns{"Nearest", {"Weight", "Gap"}, {"weight plot", "gap plot"}}}) {
    click("side/Compare");
    click(each.workload);
    ASSERT_TRUE(eventually([&] { return shows(each.plots[0]) && shows(each.plots[1]); })) << each.workload;
    EXPECT_FALSE(shows("plot/" + each.buttons[0]));
    press("Return");
    click("side/Source");
    for (const int turn : {0, 1}) {
      click("plot/" + each.buttons.at(turn));
      EXPECT_TRUE(shows(each.plots.at(turn))) << each.workload;
      EXPECT_FALSE(shows(each.plots.at(1 - turn))) << each.workload;
      look("narrow-" + each.buttons.at(turn));
    }
  }
}

TEST_P(Explaining, TheOverlayFollowsTheKnobs) {
  open_on(0, {{"size", Size{700, 300}}, {"soup", 0.2}}, 8,
          on_gpu() ? std::vector{"global", "shared", "streams", "thrust"} : std::vector{"reference", "cpu"});
  const Image plain = look_at("picture 1");
  click("Show the work");
  EXPECT_NE(look_at("picture 1").pixels, plain.pixels);
  if (on_gpu()) {
    click("picker 1");
    click("picker 1/shared");
    click("block");
    click("block/16x16");
    EXPECT_EQ(pane(1).decomposition.owner({40, 40}).tile, (Region{31, 31, 18, 18}));
  }
  move_to(point_in("display path"));
  look("work");
  move_to(point_in("picture 1", {0.6, 0.7}));
  look("work-hovered");
  click("side/Source");
  EXPECT_TRUE(shows(on_gpu() ? "source/kernels/global.cu" : "source/impl/reference.cpp"));
  EXPECT_TRUE(shows(on_gpu() ? "source/kernels/shared.cu" : "source/impl/cpu.cpp"));
  look("source");
}

TEST_P(Explaining, ARaceRunsInTheBackgroundAndCanBeCancelledSavedAndOpened) {
  open_on(0, {{"size", on_gpu() ? Size{4096, 4096} : Size{256, 256}}}, 0);
  click("side/Race");
  click("race/Sizes");
  click("Sweep the sizes");
  ASSERT_TRUE(
      eventually([&] { return !report().size_sweeps.empty() && report().size_sweeps[0].measurements.size() > 2; }));
  look("racing");
  click("Cancel");
  finish_race();
  EXPECT_LT(report().size_sweeps.at(0).measurements.size(),
            workspace().workload().jobs().size_sweep(*snapshot().problem).size());
  EXPECT_EQ(notice(), "");

  click("race/Times");
  click("Race this setup");
  finish_race();
  ASSERT_EQ(report().measurements.size(), 1);
  EXPECT_EQ(report().measurements[0].results.size(), on_gpu() ? 15 : 4);
  for (const RaceResult& result : report().measurements[0].results) {
    EXPECT_EQ(result.outcome, RaceResult::Outcome::verified) << result.implementation << ": " << result.note;
    EXPECT_EQ(result.profile.has_value(), result.where == Where::device);
  }
  look_at_tabs("race", {"Times", "Roofline", "Kernels", "Timeline"});
  EXPECT_EQ(shows("timeline"), on_gpu());

  if (on_gpu()) {
    click("race/Knobs");
    click("Sweep the knobs");
    finish_race();
    click("cell block=16x16");
    EXPECT_EQ(pane(0).candidate.knobs.size("block"), (Size{16, 16}));
    look("race-Knobs");
  }
  const double measured = report().measurements[0].results.back().items_per_second;
  click("Save…");
  type(folder / "race.json");
  click("Open…");
  type(folder / "race.json");
  EXPECT_NE(&report(), workspace().race().report.get());
  EXPECT_EQ(report().measurements.at(0).results.back().items_per_second, measured);
}

TEST_P(Explaining, TheShippedReportFillsEveryTab) {
  open_on(0, {{"size", Size{64, 64}}}, 0);
  click("side/Race");
  if (on_gpu()) click("report");
  click(on_gpu() ? "report/The report that comes with Warpscope" : "No GPU here: see a run measured on a GPU server");
  for (const auto& [tab, landmark] : {std::pair{"Times", "time of tuned"},
                                      {"Sizes", "sizes"},
                                      {"Knobs", "knob map"},
                                      {"Roofline", "roofline"},
                                      {"Kernels", "kernel step_tiles"},
                                      {"Timeline", "timeline"}}) {
    look_at_tabs("shipped", {tab});
    EXPECT_TRUE(shows(landmark)) << tab;
  }
  click("Input and result");
  look("shipped-transfers");
}

TEST_P(Explaining, ASceneIsSavedPickedFromTheRecentFilesAndCopiedAsACommand) {
  open_on(0, {{"size", Size{96, 64}}, {"soup", 0.1}}, 3);
  drag(1, point_in("picture 0", {0.2, 0.3}), point_in("picture 0", {0.8, 0.6}));
  click("view/Wipe");
  press("bracketright");
  move_to(point_in("display path"));
  const Image saved = look_at("picture 0");
  press("ctrl+k");
  EXPECT_THAT(ImGui::GetClipboardText(),
              ::testing::AllOf(::testing::StartsWith("warpscope life "), HasSubstr("--size 96x64"),
                               HasSubstr("--show view=wipe"), HasSubstr("--show step=3")));
  EXPECT_THAT(notice(), HasSubstr("save a scene"));
  press("ctrl+e");
  type(folder / "my scene.json");

  click("view/Panes");
  press("space");
  press("f");
  click("Rays");
  press("ctrl+o");
  type(folder.path());
  EXPECT_TRUE(shows("entry my scene.json"));
  look("picker");
  click("recent my scene.json");
  ASSERT_TRUE(eventually([&] { return workspace().workload().about().name == "life" && pane(0).step == 3; }));
  press("Escape");
  move_to(point_in("display path"));
  EXPECT_EQ(look_at("picture 0").pixels, saved.pixels);
  EXPECT_TRUE(panes_agree());

  press("F12");
  type(folder / "shot.png");
  EXPECT_THAT(read_file(folder / "shot.png"), ::testing::StartsWith("\x89PNG"));
}

TEST_P(Explaining, TheProgramOpensASceneAndRecordsNumberedFrames) {
  close();
  const std::string scene =
      folder.add("s.json", R"({"format_version": 1, "workload": "life", "settings": {"size": "48x48"}})");
  const Outcome outcome = Process({program_path(), scene, "--frames", "2", "--window-size", "800x500", "--clip",
                                   folder / "clip.png", "--display-path", std::string(name_of(GetParam()))})
                              .wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(read_file(folder / "clip-00001.png"), ::testing::StartsWith("\x89PNG"));
  EXPECT_NE(read_file(folder / "clip-00004.png"), read_file(folder / "clip-00003.png"));
}

}  // namespace
}  // namespace warpscope::test
