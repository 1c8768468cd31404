#include <random>

#include "engine/compare/compare.hpp"
#include "engine/run/verify.hpp"
#include "support/fixtures.hpp"
#include "workloads/nearest/io/map_files.hpp"
#include "workloads/nearest/model/patterns.hpp"
#include "workloads/nearest/nearest.hpp"
#include "workloads/nearest/paint/look.hpp"

namespace warpscope::test {
namespace {

using namespace nearest;

class NearestRuns : public OnHostAndDevice {
 protected:
  [[nodiscard]] const Implementation* pruning() const {
    return &workload.implementation(where() == Where::device ? "tuned" : "cpu");
  }

  Runner solved(const Candidate& candidate, const Values& values) {
    return solve(workload, candidate, workload.prepare(values, {}), context);
  }

  // The bits of the map's squared distances and indices.
  std::vector<int> bits_of(const Runner& runner) {
    const Map map = as_map_run(runner.run()).map();
    const Region whole = runner.run().bounds(0);
    std::vector<int> bits;
    BorrowedScratch scratch(context);
    for (const void* array : {static_cast<void*>(map.squared), static_cast<void*>(map.index)}) {
      const Band band{where(), ElementType::f32(), whole, static_cast<const std::byte*>(array), 4 * whole.width};
      const int* const first = context.bring(band, Where::host, scratch).row<int>(0);
      bits.insert(bits.end(), first, first + whole.width * whole.height);
    }
    return bits;
  }

  NearestWorkload workload;
  Values spokes{
      {"samples", "radial"}, {"shots", std::int64_t{3}}, {"readout", std::int64_t{8}}, {"grid", Size{128, 128}}};
};
ON_HOST_AND_DEVICE(NearestRuns);

TEST_P(NearestRuns, AllAgreeWithReferenceOnTheAwkwardCases) {
  for (const Verdict& verdict : verify(workload, implementations_of(workload), context)) {
    EXPECT_GT(verdict.checks, 0) << verdict.implementation->name;
    EXPECT_THAT(verdict.failures, ::testing::IsEmpty()) << verdict.implementation->name;
  }
  const auto compares_the_index = [&](const Job& job) { return workload.prepare(job.values, {})->fields.size() == 3; };
  EXPECT_EQ(std::ranges::count_if(workload.jobs().verify(), compares_the_index), 3);
}

TEST_P(NearestRuns, PruningChangesNoBit) {
  std::mt19937_64 random(3);
  const auto draw = [&](std::int64_t most) { return std::uniform_int_distribution<std::int64_t>(1, most)(random); };
  const std::array extents{"auto", "-3:0.1,-1:2", "0.001:0.002,-0.3:0.3", "40:41,40:41"};
  const std::int64_t size = where() == Where::device ? 6 : 1;
  for (std::size_t round = 0; round < 40; ++round) {
    const Values values{{"samples", std::string(pattern_names[round % 5])},
                        {"shots", draw(40 * size)},
                        {"readout", draw(60 * size)},
                        {"focus", static_cast<double>(draw(3))},
                        {"extent", extents[round % 4]},
                        {"grid", Size{draw(200 * size), draw(200 * size)}}};
    const auto expected =
        bits_of(solved({&workload.implementation(where() == Where::device ? "global" : "thrust-cpu")}, values));
    for (const Implementation* implementation : implementations_of(workload)) {
      if (implementation == &workload.reference()) continue;
      EXPECT_TRUE(bits_of(solved({implementation}, values)) == expected)
          << implementation->name << ' ' << to_text(values);
    }
    for (const Parameter& knob : pruning()->knobs) {
      for (const std::string& choice : knob.choices) {
        EXPECT_TRUE(bits_of(solved({pruning(), {{knob.name, choice}}}, values)) == expected)
            << choice << ' ' << to_text(values);
      }
    }
  }
}

TEST_P(NearestRuns, TheComparisonSeesOneWrongDistanceOrIndex) {
  const Runner trusted = solved({&workload.reference()}, spokes);
  const Runner tested = solved({pruning()}, spokes);
  const auto difference = [&] { return compare(trusted.problem(), trusted.run(), tested.run(), context); };
  EXPECT_EQ(difference().count, 0);

  context.fill_with_zeros(where(), as_map_run(tested.run()).map().index + 127, sizeof(int));
  EXPECT_EQ(describe(difference()), "1 element differs, the first in distance by index at (127, 0)");

  BorrowedScratch scratch(context);
  const MutableBand zero = scratch->band(where(), ElementType::f32(), {5, 6, 1, 1});
  context.fill_with_zeros(where(), zero.data, zero.pitch);
  tested.run().write(NearestProblem::distance, zero.view());
  EXPECT_EQ(describe(difference()), "2 elements differ, the first in distance at (5, 6)");
}

TEST_P(NearestRuns, EachMapOfAnAcquisitionHasItsOwnSamplesAlone) {
  Values values{
      {"samples", "golden-angle"}, {"readout", std::int64_t{50}}, {"shots", std::int64_t{30}}, {"grid", Size{70, 70}}};
  Values played = values;
  played.set("batch", std::int64_t{50});
  values.set("shots", std::int64_t{4});
  for (const Implementation* implementation : implementations_of(workload)) {
    Runner runner = solved({implementation}, played);
    runner.rewind();
    runner.advance_to(4);
    EXPECT_TRUE(bits_of(runner) == bits_of(solved({implementation}, values))) << implementation->name;
  }
}

TEST_P(NearestRuns, ARunTakesOverMoreSamplesAndAnotherExtent) {
  Values more = spokes;
  more.set("shots", std::int64_t{300});
  more.set("extent", "-1:0.2");
  for (const Implementation* implementation : implementations_of(workload)) {
    Runner runner = solved({implementation}, spokes);
    runner.retune(workload.prepare(more, {}), {});
    runner.advance_to(1);
    EXPECT_TRUE(bits_of(runner) == bits_of(solved({implementation}, more))) << implementation->name;
  }
}

TEST_P(NearestRuns, SlicesLeaveAMapUnsavedUntilTheyAddUpToTheWhole) {
  const Folder folder;
  const bool gpu = where() == Where::device;
  const Size grid = gpu ? Size{2051, 1100} : Size{131, 128};
  spokes.set("grid", grid);
  spokes.set("readout", std::int64_t{gpu ? 401 : 8});
  const std::int64_t pixels = grid.width * grid.height;
  for (const Implementation* implementation : implementations_of(workload)) {
    SCOPED_TRACE(implementation->name);
    Runner runner(workload, {implementation}, workload.prepare(spokes, {}), context);
    runner.rewind();
    std::int64_t items = runner.advance_items(1, pixels / 7).items;
    EXPECT_LT(items, pixels / 3);
    EXPECT_THAT([&] { workload.result_output().save(runner.problem(), runner.run(), folder / "d.npy", context); },
                refuses_with("not finished"));
    while (runner.step() == 0) items += runner.advance_items(1, pixels / 7).items;
    EXPECT_EQ(items, pixels);

    const auto sliced = bits_of(runner);
    runner.rewind();
    EXPECT_EQ(runner.advance_items(1, pixels).items, pixels);
    EXPECT_TRUE(bits_of(runner) == sliced);
  }
}

TEST_P(NearestRuns, EachSaysHowItDividesAMap) {
  for (const Implementation* implementation : implementations_of(workload)) {
    SCOPED_TRACE(implementation->name);
    const Runner runner = solved({implementation}, spokes);
    const Decomposition decomposition = runner.run().decomposition();
    EXPECT_EQ(decomposition.items, runner.run().bounds(0));
    EXPECT_EQ(decomposition.storage.offset({3, 2}), 4 * (2 * 128 + 3));
    EXPECT_TRUE(!decomposition.owner || decomposition.owner({77, 99}).block_part.contains({77, 99}));
  }
}

TEST_P(NearestRuns, ThePictureShowsDistancesCellsSamplesAndTheGap) {
  const Runner runner = solved({pruning()}, {{"samples", "cartesian"},
                                             {"shots", std::int64_t{1}},
                                             {"readout", std::int64_t{3}},
                                             {"move", "0=20.5:50.5,1=80.5:50.5,2=70.5:80.5"},
                                             {"extent", "0:100"},
                                             {"grid", Size{100, 100}}});
  View view{.size = {100, 100}};
  view.fit(runner.run().bounds(0));
  Image picture = runner.picture(view);
  EXPECT_GT(picture.at(70, 80) & 255, 200);  // a dot that the ring does not go through
  EXPECT_EQ(picture.at(50, 0), to_pixel(distance_colour(1)));
  EXPECT_EQ(picture.at(50, 58), to_pixel(hex_colour(gap_rgb)));  // the gap is √(30² + 50²)

  view.look = {{"show", "cells"}, {"dots", "off"}};
  picture = runner.picture(view);
  EXPECT_EQ(picture.at(5, 90), to_pixel(order_colour(0)));
  EXPECT_NE(picture.at(95, 90), picture.at(5, 90));
}

TEST_P(NearestRuns, TheGapAndThePictureFollowTheOutlineThroughAChange) {
  Values values{{"samples", "cartesian"},
                {"shots", std::int64_t{4}},
                {"readout", std::int64_t{4}},
                {"grid", Size{100, 100}},
                {"radius", "none"}};
  Runner runner = solved({pruning()}, values);
  View view{.size = {100, 100}};
  view.fit(runner.run().bounds(0));
  for (const std::string radius : {"outline", "none", "outline"}) {
    values.set("radius", radius);
    runner.retune(workload.prepare(values, {}), {});
    runner.advance_to(1);
    EXPECT_NEAR(as_map_run(runner.run()).largest_gap().distance, std::sqrt(2) * (radius == "none" ? 0.245 : 0.125),
                1e-6);
    const Pixel green = runner.picture(view).at(90, 90) >> 8 & 255;
    EXPECT_EQ(green < 0x28, radius == "outline") << radius;
  }
}

TEST_P(NearestRuns, EveryListedJobPrepares) {
  const auto first = workload.prepare(workload.jobs().presets(where()).front().values, {});
  for (const auto& jobs :
       {workload.jobs().presets(where()), workload.jobs().bench(where()), workload.jobs().size_sweep(*first)}) {
    for (const Job& job : jobs)
      EXPECT_THAT(workload.prepare(job.values, {})->warnings, ::testing::IsEmpty()) << job.name;
  }
}

}  // namespace
}  // namespace warpscope::test
