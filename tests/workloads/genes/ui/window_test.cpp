#include "support/window_driver.hpp"
#include "workloads/genes/genes.hpp"
#include "workloads/genes/paint/look.hpp"
#include "workloads/genes/ui/genes_ui.hpp"

namespace warpscope::test {
namespace {

using namespace genes;

class GenesWindow : public WindowDriver {
 protected:
  // Opens the window with the usual panes or, if `fastest` is set, with two panes of the fastest implementation.
  void open_on(const Values& values, bool fastest = false) {
    const auto entry = std::make_shared<GenesWorkload>();
    const Candidate candidate{&entry->implementation(on_gpu() ? "tuned" : "cpu")};
    open({entry}, {0, entry->prepare(values, {}), {.panes = std::vector(fastest ? 2 : 0, candidate)}});
    ASSERT_TRUE(eventually([&] { return workspace().loaded() && sample().step > 1; }));
  }

  [[nodiscard]] const GenesProblem& problem() const { return as_genes(*snapshot().problem); }
  [[nodiscard]] const Sample& sample() const {
    return *std::any_cast<const std::shared_ptr<const Sample>&>(pane(0).digest);
  }
  [[nodiscard]] bool shows(const std::string& landmark) const { return shell().landmarks().contains(landmark); }

  [[nodiscard]] bool settles_on(std::size_t count) {
    return eventually([&] {
      const States states = StateFinder(problem()).find(sample().levels, sample().moving);
      return states.unsettled < 10 && states.list.size() == count;
    });
  }

  // Counts the pixels of the second pane that are far brighter than its background and its grid.
  [[nodiscard]] std::ptrdiff_t lit_pixels() {
    return std::ranges::count_if(look_at("picture 1").pixels, [](Pixel pixel) { return (pixel >> 16 & 255) > 120; });
  }
};
ON_EVERY_DISPLAY_PATH(GenesWindow);

TEST_P(GenesWindow, ItOpensOnARingingRepressilatorAndSleepsWhenPaused) {
  open({std::make_shared<GenesWorkload>()});
  ASSERT_TRUE(eventually([&] { return workspace().loaded() && pane(0).step > 10; }));
  const Image before = look_at("courses");
  const std::int64_t step = pane(0).step;
  ASSERT_TRUE(eventually([&] { return pane(0).step > step + 5; }));
  press("Return");
  EXPECT_TRUE(panes_agree());
  EXPECT_GT(lit_pixels(), 500);
  EXPECT_FALSE(look_at("courses").pixels == before.pixels);
  EXPECT_TRUE(eventually([&] { return shell().asleep(); }));
  look("genes-opening");
}

TEST_P(GenesWindow, ASliderSplitsTheToggleSwitchAndAClickKnocksAGeneOut) {
  open_on({{"network", "builtin:toggle"}, {"runs", std::int64_t{200}}, {"set", "r=1,spread=1.15"}, {"interval", "3"}},
          true);
  ASSERT_TRUE(settles_on(1));
  const std::int64_t step = pane(0).step;
  reveal("slider r");
  click("slider r", {0.55, 0.5});
  EXPECT_GT(problem().constants.r, 3);
  EXPECT_GE(pane(0).step, step);
  ASSERT_TRUE(settles_on(2));
  EXPECT_TRUE(eventually([&] { return shows("state 2"); }));
  look("genes-toggle");

  click("gene A");
  EXPECT_EQ(problem().settings.text("hold"), "A=off");
  ASSERT_TRUE(settles_on(1));
  EXPECT_EQ(std::ranges::max(sample().levels.row(0)), 0);
  press("Return");
  click("gene A");
  EXPECT_EQ(sample().levels.row(0)[0], static_cast<float>(problem().constants.r));
  click("gene A");
  EXPECT_TRUE(problem().holds.empty());
}

TEST_P(GenesWindow, TheListOfStatesMarksAnUnstableOne) {
  open_on({{"network", "builtin:toggle"}, {"set", "k=5"}, {"start", "A=0,B=0"}, {"interval", "3"}}, true);
  ASSERT_TRUE(eventually([&] { return shows("unstable"); }));
  EXPECT_FALSE(shows("state 1"));
  click("gene A");
  EXPECT_TRUE(eventually([&] { return shows("state 1") && !shows("unstable"); }));
}

TEST_P(GenesWindow, TheAxesAreComponentsOrChosenGenes) {
  open_on({{"network", "builtin:teams"}, {"runs", std::int64_t{100}}, {"interval", "1"}}, true);
  ASSERT_TRUE(eventually([&] { return pane(0).step > 6; }));
  press("Return");
  const auto across = [&] { return plane_in(workspace().view.look, problem()).value_or(Plane{}).directions.front(); };
  // The two teams rise and fall against each other.
  EXPECT_LT(across().at(problem().network->find("A1")) * across().at(problem().network->find("B1")), -0.01);
  look("genes-teams");
  reveal("axes/Genes");
  click("axes/Genes");
  reveal("across");
  click("across");
  click("across/A3");
  EXPECT_EQ(across().at(problem().network->find("A3")), 1);
  for (const Parameter& each : look_parameters()) {
    const Value& value = workspace().view.look.at(each.name);
    EXPECT_EQ(each.parse(to_text(value)), value);
  }
}

TEST_P(GenesWindow, AFitIsSeenToCloseOnTheData) {
  open_on({{"network", "builtin:cascade"},
           {"fit", "builtin:cascade"},
           {"set", "r=2"},
           {"population", std::int64_t{16}},
           {"generations", std::int64_t{90}}},
          true);
  const double early = sample().residual;
  const std::ptrdiff_t spread_out = lit_pixels();
  look("genes-fit");
  ASSERT_TRUE(eventually([&] { return pane(0).step == problem().last_step; }));
  settle();
  EXPECT_LT(sample().residual, early / 10);
  EXPECT_LT(lit_pixels(), spread_out);
  EXPECT_TRUE(panes_agree());
  EXPECT_TRUE(shows("residuals"));
}

TEST_P(GenesWindow, ALargeNetworkShowsACellForEachGene) {
  open_on({{"network", "builtin:random"}, {"genes", std::int64_t{3000}}, {"inhibitors", 0.5}, {"watch", "g2999"}});
  press("Return");
  EXPECT_TRUE(panes_agree());
  EXPECT_GT(lit_pixels(), 3000);
  EXPECT_TRUE(shows("gene g2999"));
  look("genes-large");
}

}  // namespace
}  // namespace warpscope::test
