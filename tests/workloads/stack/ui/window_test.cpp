#include "support/window_driver.hpp"
#include "workloads/stack/arrays.hpp"
#include "workloads/stack/paint/look.hpp"
#include "workloads/stack/ui/stack_ui.hpp"

namespace warpscope::test {
namespace {

using namespace stack;

class StackWindow : public WindowDriver {
 protected:
  void open_on(const Values& values) {
    open(workloads_, {0, workloads_.front()->prepare(values, {})});
    wait_for_results();
  }

  void open_small(const char* operation) {
    open_on({{"size", Size{200, 150}}, {"depth", std::int64_t{9}}, {"op", operation}});
    press("Return");
  }

  void wait_for_results() {
    const auto complete = [](const PaneStatus& each) { return each.step == 1; };
    ASSERT_TRUE(eventually([&] {
      return workspace().loaded() && std::ranges::all_of(snapshot().panes, complete) && !snapshot().working;
    }));
    settle();
  }

  [[nodiscard]] const StackProblem& problem() const { return as_stack(*snapshot().problem); }
  [[nodiscard]] Look current_look() const { return make_look(workspace().view, problem()); }
  [[nodiscard]] Values first_preset() const {
    return workloads_.front()->jobs().presets(on_gpu() ? Where::device : Where::host).front().values;
  }

  double brightness() {
    double total = 0;
    const Image image = look_at("picture 1");
    for (const Pixel pixel : image.pixels) total += pixel >> 8 & 255;
    return total / static_cast<double>(image.pixels.size());
  }

 private:
  WorkloadList workloads_{std::make_shared<StackWorkload>()};
};
ON_EVERY_DISPLAY_PATH(StackWindow);

TEST_P(StackWindow, OpensOnFramesThatPlayBesideTheirMedian) {
  open_on(first_preset());
  EXPECT_EQ(current_look().split, 0.5);
  const int frame = current_look().frame;
  ASSERT_TRUE(eventually([&] { return current_look().frame == (frame + 3) % problem().layout.depth; }));
  EXPECT_FALSE(shell().asleep());
  press("Return");
  EXPECT_TRUE(panes_agree());
  EXPECT_TRUE(eventually([&] { return shell().asleep(); }));
  look("stack-opening");

  const int held = current_look().frame;
  const Image before = look_at("picture 1");
  press("period");
  EXPECT_EQ(current_look().frame, (held + 1) % problem().layout.depth);
  EXPECT_FALSE(look_at("picture 1").pixels == before.pixels);
}

TEST_P(StackWindow, ASingleFrameHasNothingToPlayAndSoSleeps) {
  open_on({{"size", Size{64, 48}}, {"depth", std::int64_t{1}}});
  EXPECT_TRUE(snapshot().running);
  EXPECT_TRUE(eventually([&] { return shell().asleep(); }));
}

TEST_P(StackWindow, RanksGetBrighterAndAnOperationChangesLive) {
  open_small("sort");
  click("show/Result");
  const double lowest = brightness();
  click("rank", {0.97, 0.5});
  EXPECT_EQ(current_look().rank, 8);
  EXPECT_GT(brightness(), lowest + 5);

  const auto cube = problem().cube;
  click("op suggestions");
  click("op/clipped:2");
  wait_for_results();
  click("amount", {0.2, 0.5});
  wait_for_results();
  EXPECT_EQ(problem().operation.kind, Operation::Kind::clipped);
  EXPECT_LT(problem().operation.amount, 1.6);
  EXPECT_EQ(problem().cube, cube);
  EXPECT_TRUE(panes_agree());
  look("stack-clipped");
}

TEST_P(StackWindow, AClickPlotsAColumnAndADragMovesTheSplit) {
  open_small("median");
  const Image before = look_at("column");
  const glm::ivec2 pixel(workspace().view.to_pixel({30.5, 100.5}));
  move_to(point_in("picture 0", {0, 0}) + pixel);
  xdotool({"click", "1"});
  EXPECT_LE(std::abs(current_look().chosen.x - 30) + std::abs(current_look().chosen.y - 100), 2);
  EXPECT_FALSE(look_at("column").pixels == before.pixels);

  const View view = workspace().view;
  drag(1, point_in("picture 0"), point_in("picture 0", {0.8, 0.5}));
  EXPECT_NEAR(current_look().split, 0.8, 0.02);
  EXPECT_EQ(workspace().view.centre, view.centre);
  for (const auto& [name, value] : workspace().view.look.entries()) {
    EXPECT_EQ(std::ranges::find(look_parameters(), name, &Parameter::name)->parse(to_text(value)), value);
  }
}

TEST_P(StackWindow, TheHistogramSetsTheContrast) {
  open_small("median");
  const double white = current_look().contrast.white;
  const double before = brightness();
  constexpr double white_line = 1.12 / 1.37;  // the plot has margins of 0.12 and 0.25 round the two lines
  const glm::ivec2 padding{0.9F * ImGui::GetStyle().FontSizeBase, 0};
  const glm::ivec2 left = point_in("histogram", {0, 0.4}) + padding;
  const int width = (point_in("histogram", {1, 0.4}) - padding - left).x;
  drag(1, left + glm::ivec2(white_line * width, 0), left + glm::ivec2(0.35 * width, 0));
  EXPECT_LT(current_look().contrast.white, white);
  EXPECT_GT(brightness(), before + 5);
  click("auto contrast");
  EXPECT_EQ(current_look().contrast.white, white);
}

TEST_P(StackWindow, ASliderChoosesThePlane) {
  open_on({{"input", (source_folder() / "tests/workloads/stack/saved/time_and_z.tif").string()}});
  press("Return");
  const double first = brightness();
  click("plane", {0.97, 0.5});
  EXPECT_EQ(current_look().layer, 2);
  EXPECT_GT(brightness(), first + 50);
  click("op suggestions");
  click("op/robust:3");
  wait_for_results();
  EXPECT_EQ(problem().operation.kind, Operation::Kind::robust);
  EXPECT_TRUE(panes_agree());
  look("stack-planes");
}

TEST_P(StackWindow, OpensAFileWithNansInPlaceOfTheSky) {
  open_small("median");
  workspace().open_file(stack_case("nans.npy"));
  ASSERT_TRUE(eventually([&] { return problem().size == Size{3, 2}; }));
  workspace().step();
  wait_for_results();
  EXPECT_TRUE(snapshot().bounds.contains(current_look().chosen));
  EXPECT_TRUE(panes_agree());
  look("stack-nans");
}

}  // namespace
}  // namespace warpscope::test
