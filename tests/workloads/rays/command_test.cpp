#include <nlohmann/json.hpp>
#include <sstream>

#include "support/fixtures.hpp"
#include "workloads/rays/model/quantities.hpp"
#include "workloads/rays/rays.hpp"

namespace warpscope::test {
namespace {

using namespace rays;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

std::vector<Words> table_in(const std::string& path, char separator) {
  std::vector<Words> rows;
  std::istringstream lines(read_file(path));
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, separator);) rows.back().push_back(cell);
  }
  return rows;
}

std::string mesh_file(const std::string& name) { return source_folder() / "tests/workloads/rays/meshes" / name; }

TEST(RaysCommand, ARangeIncludesItsStop) {
  EXPECT_EQ(parse_angles("phi", "0:0.3:0.1").size(), 4);
  EXPECT_EQ(parse_angles("phi", "0:180:0.5").back(), 180);
  EXPECT_THAT(parse_angles("phi", "10:-10:-10"), ElementsAre(10, 0, -10));
  EXPECT_THAT(parse_frequencies("1 ghz:2e9:500MHz"), ElementsAre(1e9, 1.5e9, 2e9));
}

TEST(RaysCommand, RangesCombineAsAProductInTheCsv) {
  const Folder folder;
  const Outcome outcome = run({"rays", "plate", "--freq", "5GHz:10GHz:5GHz", "--theta", "80:90:10", "--phi", "-10:0:10",
                               "--diffraction", "off", "--complex", "--out", folder / "a.csv"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("0 × 0.3 × 0.2 m; 0.0 × 10.0 × 6.7 wavelengths; "));
  EXPECT_THAT(read_file(folder / "a.csv"),
              ::testing::StartsWith("freq_hz,theta_deg,phi_deg,vv_dbsm,hh_dbsm,vh_dbsm,hv_dbsm,vv_re,vv_im,hh_re,"));
  const std::vector<Words> rows = table_in(folder / "a.csv", ',');
  ASSERT_EQ(rows.size(), 9);
  EXPECT_THAT(std::span(rows[1]).first(3), ElementsAre("5000000000", "80", "-10"));
  EXPECT_THAT(std::span(rows[8]).first(3), ElementsAre("10000000000", "90", "0"));
  // Face-on, the amplitude is -j × area / wavelength.
  EXPECT_NEAR(std::stod(rows[4][8]), -1.0007, 0.005);
  EXPECT_NEAR(std::stod(rows[8][8]), -2.0014, 0.01);
  EXPECT_NEAR(std::stod(rows[8][7]), 0, 1e-6);
}

TEST(RaysCommand, EachWayOfSavingAMeshGivesItsRow) {
  const Folder folder;
  const std::vector<Words> rows = table_in(mesh_file("expected.tsv"), '\t');
  ASSERT_EQ(rows.size(), 11);
  for (const Words& row : std::span(rows).subspan(1)) {
    SCOPED_TRACE(row[0]);
    if (row[2] == "refuse") {
      EXPECT_EQ(run({"rays", mesh_file(row[0])}).status, 2);
      continue;
    }
    const Outcome outcome = run({"rays", mesh_file(row[0]), "--units", row[1], "--freq", row[8], "--theta", row[9],
                                 "--phi", row[10], "--out", folder / "a.csv"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::vector<Words> result = table_in(folder / "a.csv", ',');
    ASSERT_EQ(result.at(0).size(), 7);
    for (const int column : {3, 4})
      EXPECT_NEAR(std::stod(result.at(1).at(column)), std::stod(row[11]), std::stod(row[12]));
  }
}

TEST(RaysCommand, WrongUnitsAndTinyTargetsGetAWarning) {
  const auto warnings = [](const Values& values) { return RaysWorkload().prepare(values, {})->warnings; };
  const std::string path = mesh_file("millimetres.stl");
  EXPECT_THAT(warnings({{"target", path}}), ElementsAre(HasSubstr("are its units right")));
  EXPECT_THAT(warnings({{"target", path}, {"units", "mm"}}), ElementsAre());
  EXPECT_THAT(warnings({{"target", "sphere"}, {"freq", "300MHz"}}),
              ElementsAre(HasSubstr("too small for this method")));
}

TEST(RaysCommand, AFileOpensInTheWindowWhateverItsUnits) {
  const RaysWorkload workload;
  const auto problem = workload.prepare(workload.values_to_open(mesh_file("millimetres.stl")), {});
  EXPECT_EQ(problem->settings.text("freq"), "17.3MHz");
  EXPECT_THAT(problem->warnings, ElementsAre(HasSubstr("are its units right")));
}

TEST(RaysCommand, UpTurnsAModelUpright) {
  const Json report = Json::parse(run({"rays", mesh_file("ascii.stl"), "--up", "y", "--json"}).out);
  EXPECT_THAT(report.at("max_m").get<std::vector<double>>(),
              ::testing::Pointwise(::testing::DoubleNear(1e-6), {0.25, -0.01, 0.18}));
}

TEST(RaysCommand, ItsOwnCsvServesAsAReferenceCurve) {
  const Folder folder;
  ASSERT_EQ(run({"rays", "plate", "--phi", "0:4:1", "--diffraction", "off", "--out", folder / "a.csv"}).status, 0);
  // Half as high, a plate returns a quarter as much.
  const Outcome outcome = run({"rays", "plate", "--phi", "0:2:1", "--diffraction", "off", "--width", "0.1",
                               "--reference", folder / "a.csv", "--json"});
  EXPECT_NEAR(Json::parse(outcome.out).at("vv_error_db").get<double>(), 6.02, 0.1);
}

TEST(RaysCommand, AReferenceCurveWithNoPointOfTheSweepIsRefused) {
  const Folder folder;
  ASSERT_EQ(run({"rays", "plate", "--out", folder / "a.csv"}).status, 0);
  const Outcome outcome = run({"rays", "plate", "--freq", "9GHz", "--reference", folder / "a.csv"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("a.csv: none of its points"));
}

TEST(RaysCommand, ACircularWaveKeepsItsHandAfterAnEvenNumberOfBounces) {
  const Folder folder;
  const auto levels = [&](Words words) {
    words.insert(words.end(), {"--circular", "--out", folder / "a.csv"});
    EXPECT_EQ(run(words).status, 0);
    const std::vector<Words> rows = table_in(folder / "a.csv", ',');
    EXPECT_THAT(std::span(rows.at(0)).subspan(7), ElementsAre("rr_dbsm", "ll_dbsm", "rl_dbsm"));
    return std::array{std::stod(rows.at(1).at(7)), std::stod(rows.at(1).at(8)), std::stod(rows.at(1).at(9))};
  };
  using ::testing::DoubleNear;
  using ::testing::Lt;
  EXPECT_THAT(levels({"rays", "trihedral", "--theta", "54.7356", "--phi", "45"}),
              ElementsAre(Lt(-20), Lt(-20), DoubleNear(16, 0.3)));
  for (const char* roll : {"0", "30"}) {
    EXPECT_THAT(levels({"rays", "dihedral", "--roll", roll}),
                ElementsAre(DoubleNear(23.5, 0.3), DoubleNear(23.5, 0.3), Lt(-10)));
  }
}

}  // namespace
}  // namespace warpscope::test
