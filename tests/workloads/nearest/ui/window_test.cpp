#include "support/window_driver.hpp"
#include "workloads/nearest/nearest.hpp"
#include "workloads/nearest/paint/look.hpp"
#include "workloads/nearest/prepare.hpp"
#include "workloads/nearest/runs/map_run.hpp"
#include "workloads/nearest/ui/nearest_ui.hpp"

namespace warpscope::test {
namespace {

using namespace nearest;
using ::testing::HasSubstr;

class NearestWindow : public WindowDriver {
 protected:
  void open_on(const Values& values) { open(workloads, {0, workloads.front()->prepare(values, {})}); }

  void open_on_a_lattice() {
    open_on({{"samples", "cartesian"},
             {"shots", std::int64_t{4}},
             {"readout", std::int64_t{4}},
             {"grid", Size{96, 96}},
             {"extent", "-0.625:0.375"}});
    finish();
  }

  void finish() {
    ASSERT_TRUE(eventually(
        [&] { return workspace().loaded() && pane(0).step == problem().maps() && workspace().up_to_date(); }));
  }

  [[nodiscard]] const NearestProblem& problem() const { return as_nearest(*snapshot().problem); }
  [[nodiscard]] double gap() const { return std::any_cast<Gap>(pane(0).digest).distance; }
  [[nodiscard]] std::string caption() const { return workspace().ui().caption(workspace()); }

  [[nodiscard]] glm::ivec2 on_screen(Sample sample) const {
    const glm::dvec2 pixel =
        workspace().view.to_pixel({problem().geometry.column_of(sample.x), problem().geometry.row_of(sample.y)});
    return point_in("picture 1", {0, 0}) + glm::ivec2(pixel);
  }

  WorkloadList workloads{std::make_shared<NearestWorkload>()};
};
ON_EVERY_DISPLAY_PATH(NearestWindow);

TEST_P(NearestWindow, ItOpensOnAnAcquisitionWhoseGapShrinks) {
  open_on(workloads.front()->jobs().presets(on_gpu() ? Where::device : Where::host).front().values);
  ASSERT_TRUE(eventually([&] { return workspace().loaded() && !pane(0).readings.steps().empty(); }));
  ASSERT_TRUE(eventually([&] { return problem().acquired(pane(0).step) > 100; }));
  press("Return");
  EXPECT_TRUE(panes_agree());
  EXPECT_LT(gap(), pane(0).readings.series().front().front() / 2);
  EXPECT_THAT(caption(), HasSubstr(on_gpu() ? " of 2,040 samples" : " of 840 samples"));
  EXPECT_GT(std::ranges::count(look_at("picture 1").pixels, to_pixel(hex_colour(gap_rgb))), 10);
  look("nearest-opening");
}

TEST_P(NearestWindow, AClickWeighsASampleAndADragMovesIt) {
  open_on_a_lattice();
  const double before = gap();
  move_to(on_screen({0, 0}));
  xdotool({"click", "1"});
  EXPECT_TRUE(eventually([&] { return caption().ends_with("sample 10 at (0, 0)\nweight 0.0625 units²"); }))
      << caption();
  EXPECT_FALSE(problem().settings.has("move"));

  const glm::dvec2 centre = workspace().view.centre;
  drag(1, on_screen({0, 0}), on_screen({-0.15, -0.2}));
  finish();
  EXPECT_NEAR(problem().samples->at(10).x, -0.15, 0.02);
  EXPECT_NEAR(problem().samples->at(10).y, -0.2, 0.02);
  EXPECT_GT(gap(), 1.3 * before);
  EXPECT_TRUE(panes_agree());
  EXPECT_EQ(workspace().view.centre, centre);
  EXPECT_EQ(*make_problem(problem().settings, {})->samples, *problem().samples);

  drag(1, on_screen({0.12, 0.12}), on_screen({0.3, 0.12}));
  EXPECT_NE(workspace().view.centre, centre);
  EXPECT_EQ(workspace().view.look.integer("chosen"), -1);
}

TEST_P(NearestWindow, MovedSamplesAreUnsavedEditsThatASceneKeeps) {
  const Folder folder;
  const auto unsaved = [&] {
    settle();
    EXPECT_EQ(snapshot().unsaved, workspace().has_unsaved_edits().get());
    return snapshot().unsaved;
  };
  open_on_a_lattice();
  EXPECT_FALSE(unsaved());
  drag(1, on_screen({0, 0}), on_screen({-0.15, -0.2}));
  finish();
  EXPECT_TRUE(unsaved());
  const Samples moved = *problem().samples;

  // A map does not hold the moves.
  workspace().engine().post([path = folder / "map.npy"](Session& session) { session.save(path); });
  EXPECT_TRUE(unsaved());
  workspace().open_file(folder.add("other.csv", "1,2\n"));
  settle();
  click("Cancel");
  EXPECT_EQ(*problem().samples, moved);

  press("ctrl+e");
  type(folder / "moved.json");
  drag(1, on_screen({0.25, 0.25}), on_screen({0.1, 0.1}));
  finish();
  EXPECT_NE(*problem().samples, moved);
  press("ctrl+o");
  type(folder / "moved.json");
  ASSERT_TRUE(eventually([&] { return shell().landmarks().contains("Discard"); }));
  click("Discard");
  ASSERT_TRUE(eventually([&] { return *problem().samples == moved; }));
  EXPECT_FALSE(unsaved());
}

TEST_P(NearestWindow, QuittingOffersToSaveMovedSamplesAsAScene) {
  const Folder folder;
  open_on_a_lattice();
  drag(1, on_screen({0, 0}), on_screen({-0.15, -0.2}));
  finish();
  press("ctrl+q");
  EXPECT_FALSE(window().closing());
  click("Save");
  type(folder / "moved.json");
  EXPECT_THAT(read_file(folder / "moved.json"), HasSubstr(problem().settings.text("move")));
  EXPECT_TRUE(window().closing());
}

TEST_P(NearestWindow, ItsControlsChangeThePictureAndPlayTheAcquisition) {
  open_on_a_lattice();
  const Image distances = look_at("picture 1");
  reveal("show/Cells");
  click("show/Cells");
  finish();
  EXPECT_FALSE(look_at("picture 1").pixels == distances.pixels);
  look("nearest-cells");

  click("acquire/Play");
  finish();
  EXPECT_EQ(pane(0).readings.steps().size(), 16);
  reveal("jitter");
  click("jitter");
  finish();
  EXPECT_EQ(problem().maps(), 1);
  EXPECT_NE(problem().samples->at(10), Sample{});
  EXPECT_TRUE(panes_agree());
}

TEST_P(NearestWindow, ASlowPaneRefinesWhileTheWindowAnswers) {
  const Size grid = on_gpu() ? Size{8192, 4096} : Size{512, 512};
  open_on({{"samples", "radial"},
           {"shots", std::int64_t{on_gpu() ? 2000 : 200}},
           {"readout", std::int64_t{512}},
           {"grid", grid}});
  ASSERT_TRUE(eventually([&] { return workspace().pictures_shown() > 0; }));
  const Image early = look_at("picture 0");
  EXPECT_TRUE(eventually([&] { return look_at("picture 0").pixels != early.pixels; }));
  EXPECT_EQ(pane(0).step, 0);
  look("nearest-refining");
}

}  // namespace
}  // namespace warpscope::test
