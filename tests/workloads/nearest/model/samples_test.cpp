#include <numbers>

#include "support/fixtures.hpp"
#include "workloads/nearest/model/weights.hpp"
#include "workloads/nearest/prepare.hpp"

namespace warpscope::test {
namespace {

using namespace nearest;
using std::numbers::pi;

std::shared_ptr<const NearestProblem> pattern(const char* name, std::int64_t shots, std::int64_t readout,
                                              Values more = {}) {
  more.set("samples", name);
  more.set("shots", shots);
  more.set("readout", readout);
  return make_problem(more, {});
}

TEST(NearestPatterns, FollowTheirDefinitions) {
  const auto expect_at = [](const Sample& sample, double radius, double degrees) {
    EXPECT_NEAR(sample.x, radius * std::cos(degrees * pi / 180), 1e-6);
    EXPECT_NEAR(sample.y, radius * std::sin(degrees * pi / 180), 1e-6);
  };
  expect_at(pattern("radial", 6, 8)->samples->at(8 + 6), 0.25, 30);
  expect_at(pattern("radial", 6, 8, {{"focus", 2.0}})->samples->at(8 + 2), -0.125, 30);
  expect_at(pattern("golden-angle", 6, 8)->samples->at(16), -0.5, 2 * 111.246118);
  expect_at(pattern("spiral", 4, 8, {{"turns", 2.0}})->samples->at(8 + 2), 0.125, 90 + 180);
  EXPECT_EQ(pattern("cartesian", 4, 8)->samples->at(8 + 5), (Sample{0.125, -0.25}));
  EXPECT_EQ(*pattern("random", 4, 8)->samples, *pattern("random", 8, 4)->samples);
  EXPECT_NE(*pattern("random", 4, 8)->samples, *pattern("random", 4, 8, {{"seed", std::int64_t{2}}})->samples);
  EXPECT_EQ(pattern("golden-angle", 6, 8)->geometry.extent, (Extent{{-0.5, -0.5}, {0.5, 0.5}}));
}

TEST(NearestProblems, AChangeEndsThePlayingAndKeepsTheMoves) {
  const auto played = pattern("radial", 6, 8, {{"batch", std::int64_t{5}}, {"move", "3=0.1:0.2"}});
  EXPECT_EQ(played->last_step, 10);
  EXPECT_EQ(make_problem(played->settings, {})->settings, played->settings);
  const auto changed = [&](const char* name, const Value& value) {
    Values values = played->settings;
    values.set(name, value);
    return change_problem(*played, values);
  };
  EXPECT_EQ(changed("batch", std::int64_t{5})->last_step, 10);
  EXPECT_EQ(changed("batch", std::int64_t{1})->last_step, 48);
  EXPECT_EQ(changed("radius", "0.3")->last_step, 1);
  EXPECT_EQ(changed("radius", "0.3")->samples->at(3), (Sample{0.1, 0.2}));
  EXPECT_EQ(changed("radius", "0.3")->source, played->source);
  EXPECT_EQ(changed("shots", std::int64_t{7})->samples->at(3), (Sample{0.1, 0.2}));
}

TEST(NearestProblems, AnExtentInOtherUnitsGetsAWarning) {
  EXPECT_THAT(pattern("radial", 16, 16)->warnings, ::testing::IsEmpty());
  EXPECT_EQ(pattern("radial", 16, 16, {{"extent", "-128:128"}})->warnings.size(), 1);
  EXPECT_EQ(pattern("radial", 16, 16, {{"extent", "1:2"}})->warnings.size(), 1);
}

TEST(NearestProblems, TheOutlineIsTheDefaultUnlessAnExtentIsGiven) {
  EXPECT_EQ(pattern("radial", 6, 8)->settings.text("radius"), "outline");
  EXPECT_EQ(pattern("radial", 6, 8, {{"extent", "-1:1"}})->settings.text("radius"), "none");
  EXPECT_TRUE(pattern("radial", 6, 8, {{"extent", "-1:1"}, {"radius", "outline"}})->outlined);
  EXPECT_FALSE(pattern("radial", 6, 8, {{"radius", "none"}})->outlined);
  EXPECT_THAT(pattern("radial", 1, 8)->notes, ::testing::Contains(::testing::HasSubstr("encloses no grid point")));
}

TEST(NearestProblems, TheyNameTheFileThatWasRead) {
  const Folder folder;
  const std::string path = folder.add("a.csv", "1,2\n");
  const auto problem = make_problem({{"samples", path}}, {});
  EXPECT_THAT(problem->input_files, ::testing::ElementsAre(path));
  EXPECT_EQ(change_problem(*problem, problem->settings)->input_files, problem->input_files);
  EXPECT_THAT(pattern("radial", 6, 8)->input_files, ::testing::IsEmpty());
}

TEST(NearestWeights, InsideARadialPatternTheyGrowWithTheRadius) {
  const auto radial = pattern("radial", 40, 64);
  const auto weights = cell_weights(*radial->samples, radial->geometry.extent, 0.5);
  for (int nth = 34; nth < 62; ++nth) EXPECT_NEAR(weights[7 * 64 + nth] / ((nth - 32) / 64.0 / 64 * pi / 40), 1, 1e-3);
}

}  // namespace
}  // namespace warpscope::test
