#include <cmath>
#include <numbers>

#include "support/fixtures.hpp"
#include "workloads/rays/io/reference_curve.hpp"
#include "workloads/rays/model/closed_forms.hpp"

namespace warpscope::test {
namespace {

using namespace rays;
using std::numbers::pi;

constexpr double one_metre_wave = 299792458;

CrossSection form(std::string_view shape, const Dimensions& dimensions, double theta, double phi,
                  double frequency = one_metre_wave) {
  const auto sigma = closed_form(shape, dimensions, frequency, theta, phi);
  EXPECT_TRUE(sigma) << shape;
  return sigma.value_or(CrossSection{});
}

std::vector<ReferencePoint> read_curve(const std::string& text, const std::string& name = "a.csv") {
  return read_reference_curve(Folder().add(name, text));
}

TEST(RaysClosedForm, SphereFollowsMie) {
  const auto efficiency = [](double kr) {
    return form("sphere", {2, 0}, 12, 34, one_metre_wave * kr / (2 * pi)).vv / pi;
  };
  EXPECT_NEAR(efficiency(1), 3.6376, 1e-4);
  EXPECT_NEAR(efficiency(10), 0.9292, 1e-4);
  for (const double kr : {1e-30, 1.1e-3, 0.01}) EXPECT_NEAR(efficiency(kr) / std::pow(kr, 4), 9, 1e-3);
  for (const double kr : {1e3, 5e3, 1.9e4, 1e12}) EXPECT_NEAR(efficiency(kr), 1, 1e-4);
}

TEST(RaysClosedForm, PlateHasItsPeakAndNulls) {
  EXPECT_NEAR(form("plate", {3, 2}, 90, 0).vv, 4 * pi * 36, 1e-9);
  EXPECT_NEAR(form("plate", {3, 2}, 90, 180).hh, 4 * pi * 36, 1e-9);
  const double first_null = std::asin(1.0 / 6) * 180 / pi;
  EXPECT_LT(form("plate", {3, 2}, 90, first_null).vv, 1e-20);
  EXPECT_GT(form("plate", {3, 2}, 90 - first_null, 0).vv, 1);
  EXPECT_LT(form("plate", {3, 2, 90}, 90 - first_null, 0).vv, 1e-20);
}

TEST(RaysClosedForm, DihedralTurnsThePolarisation) {
  const double peak = 8 * pi * 36;
  const CrossSection rolled = form("dihedral", {3, 2, 45}, 90, 0);
  EXPECT_NEAR(rolled.vh, peak, 1e-9);
  EXPECT_LT(rolled.vv, peak / 100);
  // At this size the half-phase is pi/4, so the closed form's term for single bounces is (1 + j) 2/pi.
  const double side = 1 / (4 * std::numbers::sqrt2);
  const CrossSection upright = form("dihedral", {side, 1 / side}, 90, 360);
  EXPECT_NEAR(upright.vv / (8 * pi), std::pow(2 / pi - 1, 2) + 4 / (pi * pi), 1e-12);
  EXPECT_NEAR(upright.hh / (8 * pi), std::pow(2 / pi + 1, 2) + 4 / (pi * pi), 1e-12);
  EXPECT_EQ(upright.vh, 0);
}

TEST(RaysClosedForm, CornersAndCylinderHaveTheirPeaks) {
  EXPECT_NEAR(10 * std::log10(form("trihedral-square", {0.2, 0}, 54.7356, 45, 1e10).vv), 18.27, 0.005);
  EXPECT_NEAR(form("trihedral", {3, 0}, 54.74, 45).hh, 4 * pi * 27, 1e-9);
  EXPECT_NEAR(form("trihedral", {3, 0, 90}, 54.74, -45).hh, 4 * pi * 27, 1e-9);
  EXPECT_NEAR(form("cylinder", {3, 2}, 90, 77).vv, 2 * pi * 9, 1e-9);
}

TEST(RaysClosedForm, IsEmptyWhereNoneHolds) {
  EXPECT_FALSE(closed_form("dihedral", {1, 1}, 1e10, 90, 1));
  EXPECT_FALSE(closed_form("trihedral", {1, 1}, 1e10, 54.7, 45));
  EXPECT_FALSE(closed_form("cylinder", {1, 1, 30}, 1e10, 90, 45));
  EXPECT_FALSE(closed_form("almond", {1, 1}, 1e10, 90, 0));
}

TEST(RaysReferenceCurve, CsvReadsHoweverItWasSaved) {
  for (const std::string text :
       {"freq_hz,theta_deg,phi_deg,vv_dbsm,hh_dbsm,vh_dbsm,hv_dbsm\n1e10,90,0.5,-1.5,2.25,-300,-300\n",
        "\xEF\xBB\xBF\"Freq_Hz\",\"THETA_DEG\",phi_deg,vv_dbsm,hh_dbsm\r\n\r\n\"1E+10\", 90 ,.5,-1.5,+2.25,,\r\n,,,,",
        "sep=;\nvv_dbsm by angle;;\n\nfreq_hz;theta_deg;phi_deg;vv_dbsm;hh_dbsm\n1,00E+10;90;0,5;-1,5;2,25\n;;;;\n",
        "hh_dbsm\tnote\tphi_deg\ttheta_deg\tfreq_hz\tvv_dbsm\r2.25\t\"a\tb\"\t0.5\t90\t10000000000\t-1.5"}) {
    EXPECT_THAT(read_curve(text), ::testing::ElementsAre(::testing::FieldsAre(1e10, 90, 0.5, -1.5, 2.25))) << text;
  }
  EXPECT_THAT(read_curve("freq_hz,theta_deg,phi_deg,vv_dbsm,hh_dbsm\n1,2,3,,5\n1,2,4,,\n"),
              ::testing::ElementsAre(::testing::FieldsAre(1, 2, 3, std::nullopt, 5)));
}

TEST(RaysReferenceCurve, TheAustinFormTakesItsPolarisationFromTheName) {
  for (const std::string text :
       {"7000000000.0 90.0  0.5\t-3.5 \n", "Plate 2\r\n7e9 90 0,5 -3,5", "7e9, 90, 0.5, -3.5"}) {
    EXPECT_THAT(read_curve(text, "a.H.txt"),
                ::testing::ElementsAre(::testing::FieldsAre(7e9, 90, 0.5, std::nullopt, -3.5)));
    EXPECT_THAT(read_curve(text, "a.V.txt"),
                ::testing::ElementsAre(::testing::FieldsAre(7e9, 90, 0.5, -3.5, std::nullopt)));
  }
}

TEST(RaysReferenceCurve, ReadsTheAustinSuite) {
  const std::filesystem::path path = source_folder() / "../shared/rays/austin/ref_rcs.II.A.sx1.f11.H.txt";
  NEEDS_DATA(path);
  const auto curve = read_reference_curve(path);
  ASSERT_EQ(curve.size(), 181U);
  EXPECT_THAT(curve[1], ::testing::FieldsAre(10.2e9, 90, 0.5, std::nullopt, 13.459379));
}

TEST(RaysReferenceCurve, RefusalsNameTheLineAndCause) {
  const std::string header = "freq_hz,theta_deg,phi_deg,vv_dbsm\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "not a curve"},
      {"angle,rcs\n", "not a curve"},
      {"\xFF\xFE", "UTF-16"},
      {header, "no row"},
      {header + "1e9,90,0,1\n1e9,90,1,nan\n", ":3: a cross-section cannot be 'nan'"},
      {header + "1e9,90,0,1,5\n", ":2: this row has 5 values"},
      {header + "1e9,90,0\n", ":2: this row has 3 values"},
      {header + "\"1,000\",90,0,1\n", ":2: the frequency cannot be '1,000'"},
      {header + "0,90,0,1\n", "above zero"},
      {"freq_hz,phi_deg,vv_dbsm\n", ":1: the header has no column theta_deg"},
      {"freq_hz,theta_deg,phi_deg\n", "vv_dbsm or hh_dbsm"},
      {"freq_hz,theta_deg,phi_deg,vv_dbsm,VV_dbsm\n", "two columns"},
      {"1e9 90 0\n1e9 90 1 2\n", ":1: this line has 3 values"}};
  for (const auto& [text, cause] : cases) EXPECT_THAT([&] { read_curve(text); }, refuses_with(cause)) << text;
}

TEST(RaysReferenceCurve, ScoreIgnoresWhatIsEightyDecibelsDown) {
  EXPECT_DOUBLE_EQ(austin_score(std::vector{11.0, -300.0, -300.0, -2.0}, std::vector{10.0, -90.0, -65.0, 0.0}), 2);
}

}  // namespace
}  // namespace warpscope::test
