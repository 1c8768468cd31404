// Each of the kernels of `tuned` against `reference`, in the simulator and on the card.

#include <fmt/format.h>

#include <random>

#include "support/fixtures.hpp"
#include "support/life_boards.hpp"
#include "workloads/life/impl/tuned.hpp"

namespace warpscope::test {
namespace {

class LifeTunedForms : public OnHostAndDevice {
 protected:
  Context& used() {
    if (where() == Where::device) return context;
    return simulator_ ? *simulator_ : simulator_.emplace(simulated_probe());
  }

  // The slices end inside steps, so that passes take only some rows.
  void expect_reference(const Values& values, const Values& knobs, const std::string& summary) {
    const Workload& workload = life_workload();
    const auto problem = workload.prepare(values, {});
    Runner tested(workload, {&workload.implementation("tuned"), knobs}, problem, used());
    tested.rewind();
    const std::int64_t last = problem->last_step.value_or(0);
    while (tested.step() < last) {
      const double steps = std::uniform_real_distribution(0.3, 0.5 * static_cast<double>(last) + 20)(random_);
      tested.advance_items(last, std::llround(steps * problem->items_per_step));
    }
    const std::string name =
        fmt::format("{} on {} {}", values.text("rule"), to_text(values.at("size")), values.text("edge"));
    EXPECT_THAT(tested.run().decomposition().summary, ::testing::HasSubstr(summary)) << name;
    const Runner trusted = solve(workload, {&workload.reference()}, problem, used());
    EXPECT_EQ(disagreement(workload, trusted, tested, used()), "") << name;
    EXPECT_GT(live_cells(trusted, used()).size(), 0) << name;
  }

  static Values soup(Size size, const std::string& rule, const char* edge, std::int64_t steps) {
    return {{"size", size}, {"rule", rule}, {"edge", edge}, {"steps", steps}, {"soup", 0.45}};
  }

 private:
  std::optional<Context> simulator_;
  std::mt19937 random_{25};
};
ON_HOST_AND_DEVICE(LifeTunedForms);

TEST_P(LifeTunedForms, TilesInRegisters) {
  for (const char* edge : {"torus", "dead"}) {
    for (const Size size : {Size{64, 19}, Size{193, 200}, Size{420, 61}})
      expect_reference(soup(size, "B3/S23", edge, 71), {}, "in registers");
    expect_reference(soup({130, 45}, "B0134/S2357", edge, 37), {}, "in registers");
  }
}

TEST_P(LifeTunedForms, StripsOfFourParts) {
  for (const char* edge : {"torus", "dead"})
    expect_reference(soup({8200, 21}, "B3/S23", edge, 9), {{"depth", std::int64_t{9}}}, "along bands");
}

TEST_P(LifeTunedForms, ShortRangesInBits) {
  for (const char* rule : {"R5,C0,M1,S34..58,B34..45,NM", "R3,C4,M0,S4..14,B5..11,NN", "R2,C0,M0,S0..20,B0..3,NC",
                           "R16,C0,M1,S200..861,B300..400,NC"}) {
    for (const char* edge : {"torus", "dead"})
      expect_reference(soup({150, 37}, rule, edge, 3), {}, "each thread with 64×");
  }
}

TEST(LifeTiles, CoverABoardWithOneOnEachMultiprocessor) {
  for (const std::int64_t side : {1, 100, 2048, 4096, 5000}) {
    const life::RegisterTiles tiles = life::fit_in_registers({side, side}, 132).value_or(life::RegisterTiles{});
    ASSERT_GT(tiles.threads, 0) << side;
    EXPECT_LE(tiles.count().width * tiles.count().height, 132);
    EXPECT_GE(tiles.count().height * tiles.written().height, side);
  }
  EXPECT_FALSE(life::fit_in_registers({8192, 8192}, 132));
}

TEST(LifeTilesGpu, EverySizeOfTileGivesTheCpusCells) {
  Context context(gpu::probe());
  if (!context.has_gpu()) {
    skip_or_fail("gpu", context.probe().problem);
    return;
  }
  for (const std::int64_t side : {2048, 2500, 3001, 4096, 4700, 5300, 5800}) {
    for (const char* edge : {"torus", "dead"}) {
      const Values values{{"size", Size{side, side}}, {"edge", edge}, {"steps", std::int64_t{70}}};
      EXPECT_EQ(
          disagreement(life_workload(), run_life("cpu", values, context), run_life("tuned", values, context), context),
          "")
          << side << ' ' << edge;
    }
  }
}

}  // namespace
}  // namespace warpscope::test
