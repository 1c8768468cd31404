// How the controls answer the mouse and the keys, in the real window.

#include <GLFW/glfw3.h>

#include <set>
#include "support/window_driver.hpp"
#include "ui/workspace/implementation_colour.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

class Controls : public WindowDriver {
 protected:
  [[nodiscard]] bool shows(const std::string& landmark) const { return shell().landmarks().contains(landmark); }
};
INSTANTIATE_TEST_SUITE_P(, Controls, ::testing::Values(render::DisplayPath::cpu), path_name);

TEST_P(Controls, AValueTypedIntoASliderActsOnEnter) {
  open(all_workloads());
  const auto soup = [&] { return snapshot().problem->settings.real("soup"); };
  const double before = soup();
  move_to(point_in("soup"));
  xdotool({"keydown", "ctrl", "click", "1"});
  xdotool({"keyup", "ctrl"});
  xdotool({"type", "0.12"});
  EXPECT_EQ(soup(), before);
  press("Return");
  EXPECT_EQ(soup(), 0.12);
}

TEST_P(Controls, EscapeClosesAList) {
  open(all_workloads());
  click("picker 0");
  ASSERT_TRUE(shows("picker 0/reference"));
  press("Escape");
  EXPECT_FALSE(shows("picker 0/reference"));
}

TEST_P(Controls, EveryWorkloadsKnobsAreInView) {
  simulate_without_gpu();
  open(all_workloads());
  for (const auto& workload : all_workloads()) {
    click(workload->about().title);
    const std::string& knob = workload->implementation("global").knobs.back().name;
    ASSERT_TRUE(eventually([&] { return workspace().loaded() && shows(knob); }));
    EXPECT_LT(point_in(knob, {0, 1}).y, point_in("setup splitter", {0, 1}).y) << workload->about().name;
  }
}

// A projector of 1920×1080 at 200% has this much room.
TEST_P(Controls, InASmallWindowEveryPictureKeepsItsRoom) {
  simulate_without_gpu();
  open(all_workloads());
  glfwSetWindowSize(window().handle(), 960, 540);
  ASSERT_TRUE(eventually([&] { return look().width == 960; }));
  for (const std::string title : {"Life", "Genes"}) {
    click(title);
    ASSERT_TRUE(eventually([&] { return workspace().loaded() && shows("picture 2"); }));
    const glm::ivec2 size = point_in("picture 2", {1, 1}) - point_in("picture 2", {0, 0});
    EXPECT_GE(std::min(size.x, size.y), 70) << title;
  }
}

TEST(ImplementationColours, EachHasItsOwnAndTheUsualOnesKeepTheirs) {
  for (const auto& workload : all_workloads()) {
    std::set<Pixel> colours;
    for (const Implementation& each : workload->about().implementations)
      EXPECT_TRUE(colours.insert(ui::implementation_colour(*workload, each.name)).second) << each.name;
    EXPECT_EQ(ui::implementation_colour(*workload, "shared"),
              ui::implementation_colour(*all_workloads().front(), "shared"));
  }
}

}  // namespace
}  // namespace warpscope::test
