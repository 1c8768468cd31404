#include "workloads/nearest/model/weights.hpp"

#include <numbers>
#include <numeric>
#include <random>

#include "support/fixtures.hpp"
#include "workloads/nearest/model/cell.hpp"
#include "workloads/nearest/model/outline.hpp"
#include "workloads/nearest/model/plane.hpp"
#include "workloads/nearest/prepare.hpp"

namespace warpscope::test {
namespace {

using namespace nearest;
using std::numbers::pi;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::Pointwise;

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
  EXPECT_THAT(cell_weights(ring, square, 1), Each(DoubleNear(pi / 500, 1e-13)));
  for (Sample& sample : ring) sample = {sample.x * 1e-17, sample.y * 1e-17};
  EXPECT_THAT(cell_weights(ring, square, 1), Each(DoubleNear(pi / 500, 1e-13)));
}

TEST(NearestWeights, EachCellIsWhatAllOtherSamplesLeaveAndTheyTileTheDisc) {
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
      cell.reset({square.low - samples[i], square.high - samples[i]});
      for (const Sample& neighbour : samples) cell.clip_by(neighbour - samples[i]);
      EXPECT_NEAR(weights[i] * static_cast<double>(std::ranges::count(samples, samples[i])),
                  cell.area(samples[i] * -1, 0.9), 1e-13);
    }
  }
}

Sample at_angle(double radius, double angle) { return {radius * std::cos(angle), radius * std::sin(angle)}; }

Samples lattice(Sample across, Sample down, int columns, int rows) {
  Samples samples;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) samples.push_back(across * column + down * row);
  }
  return samples;
}

// Every cell here touches the centre's, so a method that tried them against each other would take many minutes.
TEST(NearestWeights, AHundredThousandOnACircleSurroundItsCentre) {
  constexpr int count = 100'000;
  Samples samples;
  for (int i = 0; i < count; ++i) samples.push_back(at_angle(0.5, 2 * pi * i / count));
  samples.emplace_back();
  std::vector<double> weights = cell_weights(samples, square, 1);
  EXPECT_NEAR(weights.back(), pi / 16, 1e-9);
  weights.pop_back();
  // Rounding the positions turns a bisector between such close neighbours by about 1e-12 radians.
  EXPECT_THAT(weights, Each(DoubleNear(pi * 15 / 16 / count, 1e-11)));
}

TEST(NearestWeights, RepeatsShareACellAtEachPrecision) {
  const Samples once = lattice({0.1, 0.01}, {-0.02, 0.1}, 7, 7);
  const std::vector<double> whole = cell_weights(once, square, HUGE_VAL);
  std::mt19937 random(5);
  for (const double error : {1e-16, 1e-13, 1e-10, 1e-7}) {
    std::uniform_real_distribution<double> noise(-error, error);
    Samples repeated = once;
    for (int round = 0; round < 3; ++round) {
      for (const Sample sample : once) repeated.push_back(sample + Sample{noise(random), noise(random)});
    }
    const auto weights = cell_weights(repeated, square, HUGE_VAL);
    for (std::size_t i = 0; i < weights.size(); ++i)
      ASSERT_NEAR(4 * weights[i], whole[i % once.size()], 1e-13) << error;
  }
}

TEST(NearestWeights, DenseSamplesStayApartThoughTheirRepeatsShare) {
  Samples samples = lattice({0.1, 0}, {0, 0.1}, 9, 9);
  const std::size_t first = samples.size();
  for (const double shift : {0.0, 1e-15}) {
    for (int i = 0; i < 12; ++i) samples.push_back({0.05 + 1e-7 * i * i + shift, 0.05});
  }
  const auto weights = cell_weights(samples, square, HUGE_VAL);
  for (int i = 1; i < 11; ++i) {
    EXPECT_NEAR(weights[first + i] / (1e-7 * 2 * i * 0.1 / 2), 1, 1e-3) << i;
    EXPECT_EQ(weights[first + i], weights[first + 12 + i]);
  }
}

TEST(NearestWeights, AStraySampleDoesNotMergeTheRest) {
  Samples samples = lattice({0.25, 0}, {0, 0.25}, 4, 4);
  const std::vector<double> alone = cell_weights(samples, square, HUGE_VAL);
  samples.push_back({1e7, -3e6});
  EXPECT_THAT(std::span<const double>(cell_weights(samples, square, HUGE_VAL)).first(16),
              Pointwise(DoubleNear(1e-7), alone));
}

TEST(NearestOutline, EverySampleOfALatticeOrALineGetsTheSameArea) {
  for (const double angle : {0.0, 0.3, pi / 4}) {
    const Sample across = at_angle(1, angle);
    for (const double spacing : {1.0, 4.0, 0.1}) {
      const Sample down = perpendicular(across) * spacing;
      EXPECT_THAT(outlined_weights(lattice(across, down, 9, 6), square), Each(DoubleNear(spacing, 1e-9)));
      EXPECT_THAT(outlined_weights(lattice(across, down, 2, 2), square), Each(DoubleNear(spacing, 1e-9)));
    }
    EXPECT_THAT(outlined_weights(lattice(across, {}, 9, 1), square), Each(DoubleNear(1, 1e-9)));
  }
  Samples disc = lattice({1, 0}, {0, 1}, 41, 41);
  Samples corner = disc;
  std::erase_if(disc, [](Sample each) { return !in_disc(each - Sample{20, 20}, 19.3); });
  std::erase_if(corner, [](Sample each) { return each.x > 20 && each.y > 20; });
  EXPECT_THAT(outlined_weights(disc, square), Each(DoubleNear(1, 1e-9)));
  EXPECT_THAT(outlined_weights(corner, square), Each(DoubleNear(1, 1e-9)));
  EXPECT_THAT(outlined_weights(Samples(2), square), Each(2));
}

// In each of these patterns a weight should be proportional to the radius. A spoke has one more sample on one side of
// the centre, so the tolerance is wider where such ends lie close to the shorter ends of other spokes.
TEST(NearestOutline, TheRimOfARoundPatternGoesOnAsItsInsideDoes) {
  struct Case {
    const char* name;
    std::int64_t shots;
    std::int64_t readout;
    Values more;
    double tolerance;
  };
  for (Case each :
       {Case{"radial", 40, 64, {}, 0.01}, Case{"radial", 8, 256, {}, 0.01}, Case{"radial", 200, 32, {}, 0.05},
        Case{"golden-angle", 34, 256, {}, 0.01}, Case{"golden-angle", 55, 64, {}, 0.15},
        Case{"spiral", 1, 2000, {{"turns", 10.0}}, 0.05}, Case{"spiral", 8, 500, {{"turns", 4.0}}, 0.02}}) {
    each.more.set("samples", each.name);
    each.more.set("shots", each.shots);
    each.more.set("readout", each.readout);
    const auto problem = make_problem(each.more, {});
    const std::vector<double> weights = weights_of(*problem, problem->count());
    const auto per_radius = [&](std::int64_t i) {
      return weights[i] / std::sqrt(squared_norm(problem->samples->at(i)));
    };
    for (std::int64_t i = 0; i < problem->count(); ++i) {
      if (in_disc(problem->samples->at(i), 0.3)) continue;
      const std::int64_t inner = i - i % each.readout + each.readout * 3 / 4;
      ASSERT_NEAR(per_radius(i) / per_radius(inner), 1, each.tolerance) << to_text(each.more) << ", sample " << i;
    }
  }
}

TEST(NearestOutline, ARandomPatternFillsItsSquareWithNoHugeCell) {
  for (std::int64_t seed = 0; seed < 10; ++seed) {
    const auto problem = make_problem({{"samples", "random"}, {"seed", seed}}, {});
    const std::vector<double> weights = weights_of(*problem, problem->count());
    EXPECT_NEAR(total(weights), 1, 0.02);
    EXPECT_GT(std::ranges::min(weights), 0);
    EXPECT_LT(std::ranges::max(weights) * static_cast<double>(problem->count()), 6);
  }
}

// The pattern is large enough for its inner samples to be left out.
TEST(NearestOutline, TheMaskHoldsTheGridPointsWithinIt) {
  Samples samples = lattice({1, 0}, {0, 1}, 121, 121);
  std::erase_if(samples, [](Sample each) { return each.x > 20 && each.x < 50 && each.y > 20 && each.y < 50; });
  std::erase_if(samples, [](Sample each) { return each.x > 80 && each.y > 80; });
  for (const Extent& extent : {Extent{{-10, -20.5}, {140, 129.5}}, Extent{{30, 60}, {105, 135}}}) {
    const GridGeometry geometry{extent, 75, 25};
    const std::vector<int> table = outline_table(samples, geometry);
    for (int pixel = 0; pixel < geometry.pixels(); ++pixel) {
      const auto [x, y] = geometry.grid_point(pixel);
      const bool inside = x > 0 && x < 120 && y > 0 && y < 120 && (x < 80 || y < 80);
      ASSERT_EQ(OutlineMask{table.data()}.contains(pixel, geometry.width), inside) << x << ' ' << y;
    }
  }
  EXPECT_TRUE(outline_table(lattice({1, 1}, {}, 9, 1), {{{0, 0}, {8, 8}}, 8, 8}).empty());
}

TEST(NearestWeights, AStopRequestEndsTheWork) {
  const std::stop_source source;
  source.request_stop();
  const Samples samples = lattice({1, 0}, {0, 1}, 9, 9);
  EXPECT_THAT(outlined_weights(samples, square, source.get_token()), Each(0));
  EXPECT_TRUE(outline_table(samples, {square, 8, 8}, source.get_token()).empty());
}

}  // namespace
}  // namespace warpscope::test
