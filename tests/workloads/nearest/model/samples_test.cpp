#include <numbers>
#include <numeric>
#include <random>

#include "core/files/npy.hpp"
#include "support/fixtures.hpp"
#include "workloads/nearest/io/sample_reader.hpp"
#include "workloads/nearest/model/cell.hpp"
#include "workloads/nearest/model/problem.hpp"
#include "workloads/nearest/model/weights.hpp"
#include "workloads/nearest/nearest.hpp"
#include "workloads/nearest/prepare.hpp"

namespace warpscope::test {
namespace {

using namespace nearest;
using std::numbers::pi;
using ::testing::DoubleNear;
using ::testing::Pointwise;
using Kind = ElementType::Kind;

template <class T>
std::string array_of(ElementType type, const std::vector<std::int64_t>& shape, const std::vector<T>& values) {
  return npy_header(type, shape) + std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

Samples samples_in(const std::string& name, const std::string& bytes) {
  const Folder folder;
  return read_samples(folder.add(name, bytes));
}

auto reading(const std::string& name, const std::string& bytes) {
  return [=] { samples_in(name, bytes); };
}

TEST(NearestReader, ReadsEveryKindOfNumber) {
  const Samples wanted{{1, -2}, {3, 4}};
  EXPECT_EQ(samples_in("a.npy", array_of<std::int8_t>({Kind::integer, 1}, {2, 2}, {1, -2, 3, 4})), wanted);
  EXPECT_EQ(samples_in("a.npy", array_of<std::int64_t>({Kind::integer, 8}, {1, 2, 1, 2}, {1, -2, 3, 4})), wanted);
  EXPECT_EQ(samples_in("a.npy", array_of<std::uint16_t>({Kind::real, 2}, {2, 2}, {0x3c00, 0xc000, 0x4200, 0x4400})),
            wanted);
  EXPECT_EQ(samples_in("renamed.dat", array_of<double>({Kind::complex, 16}, {2}, {1, -2, 3, 4})), wanted);
  EXPECT_EQ(samples_in("a.npy", array_of<std::uint8_t>({Kind::unsigned_integer, 1}, {2}, {200, 1})),
            (Samples{{200, 1}}));
}

TEST(NearestReader, ReadsTablesAsSpreadsheetsSaveThem) {
  const Samples wanted{{1.5, -2}, {0.25, 4}};
  EXPECT_EQ(samples_in("a.csv", "Radial scan, day 2;;\r\n;;\r\nNr;KY (1/m);KX (1/m)\r\n1;-2;1,5\r\n2;4;0,25\r\n;;\r\n"),
            wanted);
  EXPECT_EQ(samples_in("a.csv", "x,y,kx,ky\n0,0,1.5,-2\n1,0,0.25,4\n"), wanted);
  EXPECT_EQ(samples_in("a.csv", "x,y,\n1.5,-2,7\n0.25,4,,note\n"), wanted);
  EXPECT_EQ(samples_in("a.txt", "# t kx ky\n0 1.5 -2\n1 0.25 4\n"), wanted);
}

TEST(NearestReader, RefusesWhatItWouldMisread) {
  EXPECT_THAT(reading("a.npy", array_of<float>({}, {2, 3}, {1, 2, 3, 4, 5, 6})), refuses_with("(2,3)"));
  EXPECT_THAT(reading("a.npy", array_of<float>({}, {4}, {1, 2, 3, 4})), refuses_with("(4,)"));
  EXPECT_THAT(reading("a.npy", array_of<float>({}, {2, 2}, {1, 2, 3, HUGE_VALF})), refuses_with("sample 1 has an Inf"));
  EXPECT_THAT(reading("a.npy", array_of<char>({Kind::boolean, 1}, {2}, {0, 1})), refuses_with("its type is bool"));
  EXPECT_THAT(reading("a.csv", "1,2,3\n"), refuses_with("a.csv:1: this row has 3 columns"));
  EXPECT_THAT(reading("a.csv", "x,y\n1,5,2,5\n"), refuses_with("a.csv:2: this row has 4 columns"));
  EXPECT_THAT(reading("a.csv", "u,v\n1,2\n"), refuses_with("a.csv:1: the header 'u,v' does not name both"));
  EXPECT_THAT(reading("a.csv", "x,y\n"), refuses_with("no samples"));
  EXPECT_THAT(reading("a.csv", ""), refuses_with("no samples"));
}

TEST(NearestReader, ClaimsOnlyFilesThatClearlyHoldSamples) {
  const Folder folder;
  const NearestWorkload workload;
  const auto claims = [&](const char* name, const std::string& bytes) {
    return workload.recognises(folder.add(name, bytes));
  };
  EXPECT_TRUE(claims("a.npy", array_of<float>({}, {1, 2}, {1, 2})));
  EXPECT_TRUE(claims("a.csv", "t,kx,ky\n0,1,2\n"));
  EXPECT_TRUE(claims("a.txt", "1 2\n"));
  EXPECT_FALSE(claims("a.npy", array_of<float>({}, {1, 1, 3}, {1, 2, 3})));
  EXPECT_FALSE(claims("a.csv", "time,x,y\n0,1,2\n"));
  EXPECT_FALSE(claims("a.txt", "lacI tetR\ntetR cI\n"));
  EXPECT_FALSE(claims("a.rle", "1 2\n"));
}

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

TEST(NearestProblems, AChangeEndsThePlayingAndANewPatternForgetsMoves) {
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
  EXPECT_FALSE(changed("shots", std::int64_t{7})->settings.has("move"));
}

TEST(NearestProblems, AnExtentInOtherUnitsGetsAWarning) {
  EXPECT_THAT(pattern("radial", 16, 16)->warnings, ::testing::IsEmpty());
  EXPECT_EQ(pattern("radial", 16, 16, {{"extent", "-128:128"}})->warnings.size(), 1);
  EXPECT_EQ(pattern("radial", 16, 16, {{"extent", "1:2"}})->warnings.size(), 1);
}

constexpr Extent square{{-1, -1}, {1, 1}};

double total(const std::vector<double>& weights) { return std::reduce(weights.begin(), weights.end()); }

TEST(NearestWeights, ADiscCutsCellsToTheirClosedForms) {
  const double segment = std::acos(0.5) - 0.5 * std::sqrt(0.75);  // of a unit disc, beyond x = 0.5
  const Samples samples{{0.25, 0}, {0.75, 0}, {1.5, 1.5}, {0.75, -0.0}};
  const Extent wide{{-3, -3}, {3, 3}};
  EXPECT_THAT(cell_weights(samples, wide, 1),
              Pointwise(DoubleNear(1e-14), {pi - segment, segment / 2, 0.0, segment / 2}));
  EXPECT_EQ(cell_weights(samples, wide, 1)[2], 0);
  EXPECT_NEAR(cell_weights(samples, wide, 0.1)[0], pi / 100, 1e-15);
  EXPECT_NEAR(total(cell_weights(samples, square, 2 / std::sqrt(3))), 4 * pi / 9 + 4 / std::sqrt(3), 1e-14);
  EXPECT_NEAR(total(cell_weights(samples, square, 1e200)), 4, 1e-14);
}

TEST(NearestWeights, SamplesOnOneCircleOrARoundingErrorApartShareTheArea) {
  Samples ring;
  for (int i = 0; i < 500; ++i) ring.push_back({0.5 * std::cos(i * pi / 250), 0.5 * std::sin(i * pi / 250)});
  EXPECT_THAT(cell_weights(ring, square, 1), ::testing::Each(DoubleNear(pi / 500, 1e-13)));
  for (Sample& sample : ring) sample = {sample.x * 1e-17, sample.y * 1e-17};
  EXPECT_THAT(cell_weights(ring, square, 1), ::testing::Each(DoubleNear(pi / 500, 1e-13)));
}

TEST(NearestWeights, InsideARadialPatternTheyGrowWithTheRadius) {
  const auto radial = pattern("radial", 40, 64);
  const auto weights = cell_weights(*radial->samples, radial->geometry.extent, 0.5);
  for (int nth = 34; nth < 62; ++nth) EXPECT_NEAR(weights[7 * 64 + nth] / ((nth - 32) / 64.0 / 64 * pi / 40), 1, 1e-3);
}

TEST(NearestWeights, TheTreeLeavesOutNoRivalAndTheCellsTileTheDisc) {
  std::mt19937 random(7);
  std::normal_distribution<double> normal(0, 0.6);
  for (int round = 0; round < 30; ++round) {
    // Odd rounds lie on a lattice, with repeats, lines and circles.
    const auto draw = [&] { return round % 2 == 0 ? normal(random) : std::round(normal(random) * 5) / 5; };
    Samples samples(1 + round * 7);
    for (Sample& sample : samples) sample = {draw(), draw()};
    const auto weights = cell_weights(samples, square, 0.9);
    EXPECT_NEAR(total(weights), pi * 0.81, 1e-12) << round;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      Cell cell;
      cell.reset(samples[i], square);
      for (const Sample& neighbour : samples) cell.clip_by(neighbour);
      EXPECT_NEAR(weights[i] * static_cast<double>(std::ranges::count(samples, samples[i])), cell.area(0.9), 1e-13);
    }
  }
}

}  // namespace
}  // namespace warpscope::test
