// The second pass: split tubes, and rays that go past the first pass's bounce limit.

#include <nlohmann/json.hpp>
#include <numbers>

#include "workloads/rays/fixture.hpp"
#include "workloads/rays/model/orient.hpp"

namespace warpscope::test::splitting_tests {
namespace {

using namespace rays;
using std::numbers::pi;

class RaysSplitting : public RaysFixture {};
ON_HOST_AND_DEVICE(RaysSplitting);

TEST_P(RaysSplitting, TheAircraftsDefaultDensityIsNearEightTimesThat) {
  const int degrees = GetParam() == Where::device ? 4 : 12;  // a fine direction takes a CPU a third of a second
  Values values{{"target", "aircraft"}, {"theta", "80"}, {"phi", "0:180:" + std::to_string(degrees)}};
  const Results usual = compute(values);
  values.set("density", 80.0);
  const Results fine = compute(values);
  for (const int channel : {vv, hh}) {
    double sum = 0;
    for (std::int64_t direction = 0; direction < usual.directions(); ++direction) {
      const double error = std::abs(usual.dbsm(direction, 0, channel) - fine.dbsm(direction, 0, channel));
      EXPECT_LT(error, 3) << direction;
      sum += error;
    }
    EXPECT_LT(sum / static_cast<double>(usual.directions()), 0.5);
  }
  EXPECT_NEAR(usual.dbsm(36 / degrees, 0, vv), -34, 1.5);
}

// The physical-optics integral over the three lit faces of a box.
double box_dbsm(const glm::dvec3& size, const Vec3d& to_radar, double wavelength) {
  const glm::dvec3 s = glm::abs(glm::dvec3(to_radar.x, to_radar.y, to_radar.z));
  const glm::dvec3 phase = 2 * pi / wavelength * s * size;
  std::complex<double> sum;
  for (int axis = 0; axis < 3; ++axis) {
    const auto side = [&](int other) { return size[other % 3] * sinc(phase[other % 3]); };
    sum += s[axis] * side(axis + 1) * side(axis + 2) / wavelength * std::exp(std::complex(0.0, phase[axis]));
  }
  return to_dbsm(4 * pi * std::norm(sum));
}

TEST_P(RaysSplitting, ABlocksWeakestSidelobesAreThoseOfPhysicalOptics) {
  const Results results = compute({{"target", fault("block_one.stl")},
                                   {"freq", "77GHz"},
                                   {"theta", "70"},
                                   {"phi", "3:87:7"},
                                   {"diffraction", "off"}});
  double sum = 0;
  for (std::int64_t direction = 0; direction < results.directions(); ++direction) {
    const double exact =
        box_dbsm(problem->given_mesh->size(), problem->ray_grid(direction).to_radar, problem->shortest_wavelength);
    EXPECT_NEAR(results.dbsm(direction, 0, vv), exact, 3) << direction;
    sum += std::abs(results.dbsm(direction, 0, vv) - exact);
  }
  EXPECT_LT(sum / static_cast<double>(results.directions()), 0.5);
  RecordProperty("mean", std::to_string(sum / static_cast<double>(results.directions())));
}

TEST_P(RaysSplitting, RaysInALongPipeAreCountedAndFollowedUntilTheyDoNotMatter) {
  Values values{{"target", fault("pipe_1m.stl")}, {"freq", "24GHz"}, {"phi", "60"}};
  const Results usual = compute(values);
  values.set("bounces", std::int64_t{30});
  const Results few = compute(values);
  EXPECT_GT(few.cut_off(0), 1000);
  EXPECT_LT(few.dbsm(0, 0, vv), -15);
  EXPECT_LT(usual.cut_off(0), few.cut_off(0) / 20);
  EXPECT_NEAR(usual.dbsm(0, 0, vv), 0, 2);
  values.set("bounces", std::int64_t{64});
  EXPECT_NEAR(compute(values).dbsm(0, 0, vv), -1.4, 1);
}

TEST_P(RaysSplitting, LongPathsAgreeWithReference) {
  expect_agreement_with_reference({{"target", fault("pipe_1m.stl")}, {"freq", "4GHz:5GHz:1GHz"}, {"phi", "65"}});
}

TEST(RaysCutOff, TheCommandReportsThem) {
  const Outcome outcome = run({"rays", "dihedral", "--bounces", "2", "--split", "off", "--json"});
  const Json report = Json::parse(outcome.out);
  const double hit = report.at("rays").get<double>() * report.at("hit_share").get<double>();
  EXPECT_NEAR(report.at("rays_cut_off").get<double>(), hit, 0.01 * hit);
}

// Each piece of edge sends a ray, so if that met all the slivers, the time would grow with the square of their number.
TEST(RaysSlivers, ARayPastManyVisitsFewOfThem) {
  constexpr std::uint32_t count = 4000;
  RawMesh comb;
  for (std::uint32_t tooth = 0; tooth < count; ++tooth) {
    const glm::dvec3 root = glm::dvec3(1, -1, 0.3) * (tooth / double{count});
    comb.vertices.insert(comb.vertices.end(),
                         {root, root + glm::dvec3(1e-4, -1e-4, 3e-5), root + glm::dvec3(1, 1.3, 1)});
    comb.triangles.push_back({3 * tooth, 3 * tooth + 1, 3 * tooth + 2});
  }
  const TargetGeometry geometry = build_geometry(clean_mesh(comb, "comb"));
  int budget = count / 40;
  EXPECT_TRUE(walk_oriented<true>(orient_tree(geometry).data(), {0, 0, 5}, {0, 0, -1}, 0, budget,
                                  [](int /*face*/) { return INFINITY; }));
}

}  // namespace
}  // namespace warpscope::test::splitting_tests
