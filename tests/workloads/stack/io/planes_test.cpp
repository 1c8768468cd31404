// Which images are stacked together, and what their numbers stand for.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "workloads/stack/io/stacking.hpp"
#include "workloads/stack/paint/look.hpp"

namespace warpscope::test {
namespace {

using namespace stack;
using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST_F(StackSaved, ColourStaysColourAndFitsHasItAsPlanes) {
  for (const auto& [input, colour] :
       {std::pair{"rgb_fits", Numbers{0.6, 0.3, 0.1}}, {"rgb_npy", {200, 101, 10}}, {"palette", {200, 40, 10}}}) {
    EXPECT_EQ(as_stack(*prepare(input)).result_shape(), (Shape{6, 8, 3})) << input;
    const std::string path = save(input, std::string(input) + ".fits");
    EXPECT_THAT(read_file(path),
                HasSubstr(fmt::format("{:80}{:80}{:80}", "NAXIS1  =                    8",
                                      "NAXIS2  =                    6", "NAXIS3  =                    3")));
    const Numbers planes = numbers_in(read_inputs(path, {}, {Grouping::frames}));
    const Numbers points = numbers_in(path);
    for (std::size_t i = 0; i < 144; ++i) {
      ASSERT_NEAR(planes.at(i), colour[i / 48], 1e-6) << input;
      ASSERT_NEAR(points.at(i), colour[i % 3], 1e-6) << input;
    }
  }
  EXPECT_EQ(read_inputs(save("rgb_to_fits.tif", "o.fits"), {}, {Grouping::frames}).shape, (Shape{3, 6, 8}));
}

TEST_F(StackSaved, ThreePlanesAreFramesInALoneFileOrOnRequest) {
  EXPECT_EQ(as_stack(*prepare("png_flip.fits")).cube->shape, (Shape{3, 6, 8}));
  EXPECT_EQ(as_stack(*prepare("rgb_fits/r_pp_light_00001.fit")).cube->shape, (Shape{1, 6, 8, 3}));
  EXPECT_EQ(as_stack(*prepare("rgb_fits", {{"planes", "frames"}})).cube->shape, (Shape{9, 6, 8}));
  EXPECT_EQ(as_stack(*prepare("rgb_npy", {{"planes", "frames"}})).cube->shape, (Shape{18, 8, 3}));
  add("mixed/a.fits", fits_primary({3, 1, 2}, Numbers(6)));
  add("mixed/b.fits", fits_primary({1, 2}, Numbers(2)));
  EXPECT_THAT([&] { return prepare("mixed"); }, refuses_with("--planes frames"));
}

TEST_F(StackSaved, ChipsAreStackedApartAndKeepTheirNames) {
  for (const auto& [input, first, second] :
       {std::tuple{"chips_mixed", "SCI 1", "SCI 2"}, {"chips_dropped", "BLUE", "RED"}}) {
    EXPECT_THAT(plane_values(input), ElementsAre(101, 901));
    const Cube cube = read_back(save(input, "o.fits"));
    EXPECT_EQ(cube.shape, (Shape{2, 1, 6, 8}));
    EXPECT_EQ(numbers_in(cube).back(), 901);
    EXPECT_EQ(plane_name(cube.planes, cube.metadata, 0), first);
    EXPECT_EQ(plane_name(cube.planes, cube.metadata, 1), second);
  }
}

TEST_F(StackSaved, CardsTellChipsFromExposures) {
  const auto two = [](const char* key, double first, double second) {
    return fits_primary({}, {}) + fits_extension("SCI", {1, 1}, {first}, {{key, "1"}}) +
           fits_extension("SCI", {1, 1}, {second}, {{key, "2"}});
  };
  add("chips.fits", two("CCDCHIP", 10, 90));
  EXPECT_THAT(result("chips.fits"), ElementsAre(10, 90));
  EXPECT_THAT(prepare("chips.fits")->warnings, ElementsAre(HasSubstr("only one frame")));
  add("exposures/a.fits", two("EXPSTART", 10, 20));
  add("exposures/b.fits", two("EXPSTART", 30, 40));
  EXPECT_THAT(result("exposures"), ElementsAre(25));

  const std::string blue = fits_extension("BLUE", {1, 1}, {10});
  const std::string red = fits_extension("RED", {1, 1}, {90});
  add("swapped/a.fits", fits_primary({}, {}) + blue + red);
  add("swapped/b.fits", fits_primary({}, {}) + red + blue + fits_extension("LAMBDA", {2}, {1, 2}));
  EXPECT_THAT(result("swapped"), ElementsAre(10, 90));
  add("swapped/c.fits", fits_primary({}, {}) + red);
  EXPECT_THAT([&] { return prepare("swapped"); },
              refuses_with("c.fits: the channels, times, positions or chips have different"));

  add("in_primary.fits", fits_primary({1, 1}, {10}) + red + fits_extension("SMALL", {2, 1}, {1, 2}));
  EXPECT_THAT(result("in_primary.fits"), ElementsAre(10, 90));
  EXPECT_THAT(prepare("in_primary.fits")->warnings, Contains(HasSubstr("left out extension 2")));
}

TEST_F(StackSaved, SpectralCubesAreCombinedWavelengthByWavelength) {
  const Cards cards{{"CTYPE3", "'WAVE'"}, {"CRVAL3", "6563.0"}};
  add("cubes/a.fits", fits_primary({2, 1, 1}, {10, 50}, cards));
  add("cubes/b.fits", fits_primary({2, 1, 1}, {20, 70}, cards));
  EXPECT_THAT(result("cubes"), ElementsAre(15, 60));
  EXPECT_THAT(read_file(save("cubes", "o.fits")), HasSubstr("CRVAL3"));
  EXPECT_THAT(result("cubes/a.fits"), ElementsAre(30));
  EXPECT_THAT(read_file(save("cubes/a.fits", "o.fits")), ::testing::Not(HasSubstr("CRVAL3")));
}

TEST_F(StackSaved, MaskedPixelsAreLeftOut) {
  EXPECT_THAT(result("mask", {{"op", "mean"}}), Each(100));

  // Integers, of which only one file has a mask.
  add("some/a.fits", fits_primary({1, 2}, {10, 10}));
  add("some/b.fits", fits_primary({1, 2}, {200, 20}) + fits_extension("BPM", {1, 2}, {1, 0}));
  EXPECT_THAT(result("some", {{"op", "mean"}}), ElementsAre(10, 15));
  add("cut.fits", read_file(folder / "some/b.fits").substr(0, 2 * 2880 + 100));
  EXPECT_THAT([&] { return prepare("cut.fits"); }, refuses_with("cut off"));
  for (const std::size_t length : {100, 3000}) {
    add("padded.fits", read_file(folder / "some/a.fits") + std::string(length, 'x'));
    EXPECT_THAT(result("padded.fits"), Each(10));
  }
  add("cube.fits", fits_primary({2, 1, 2}, {1, 2, 3, 4}) + fits_extension("MASK", {1, 2}, {0, 1}));
  EXPECT_THAT(result("cube.fits"), same_numbers({2, NAN}));
  add("wrong.fits", fits_primary({1, 2}, {1, 2}) + fits_extension("MASK", {2, 1}, {0, 1}));
  EXPECT_THAT([&] { return prepare("wrong.fits"); }, refuses_with("its mask 'MASK' is 2×1"));

  const auto chip = [](const char* name, const char* version, const Numbers& values) {
    return fits_extension(name, {1, 2}, values, {{"EXTVER", version}, {"CCDCHIP", version}});
  };
  const std::string units =
      chip("SCI", "1", {1, 2}) + chip("SCI", "2", {3, 4}) + chip("DQ", "1", {4, 1}) + chip("DQ", "2", {0, 4});
  add("any.fits", fits_primary({}, {}) + units);
  EXPECT_THAT(result("any.fits"), same_numbers({NAN, NAN, 3, NAN}));
  add("serious.fits", fits_primary({}, {}, {{"SDQFLAGS", "4"}}) + units);
  EXPECT_THAT(result("serious.fits"), same_numbers({NAN, 2, 3, NAN}));
  add("webb.fits", fits_primary({}, {}, {{"TELESCOP", "'JWST'"}}) + units);
  EXPECT_THAT(result("webb.fits"), same_numbers({1, NAN, 3, 4}));
}

TEST_F(StackSaved, HyperstacksAreProjectedAlongZOrElseTime) {
  const std::vector<std::pair<std::string, Numbers>> files{
      {"channels.ome.tif", {102, 3002}},
      {"ij_channels.tif", {102, 3002}},
      {"time_and_z.tif", {102, 502, 902}},
      {"named_axes.tif", {10, 11}},
      {"time_only.tif", {10, 11}},
      {"ome_set", {1, 501}},
      {"positions.ome.tif", {1, 11, 101, 111, 1001, 1011, 1101, 1111}}};
  for (const auto& [input, expected] : files) {
    SCOPED_TRACE(input);
    EXPECT_EQ(plane_values(input), expected);
    for (const char* name : {"o.tif", "o.ome.tif", "o.fits"}) {
      const Cube cube = read_back(save(input, name));
      EXPECT_EQ(cube.planes.count(), std::ssize(expected)) << name;
      EXPECT_EQ(numbers_in(cube), result(input)) << name;
    }
  }
  EXPECT_THAT(plane_values("ij_channels.tif", {{"planes", "frames"}}), ElementsAre(1552));
  EXPECT_THAT(plane_values("channels.ome.tif", {{"planes", "frames"}}), ElementsAre(1552));
  EXPECT_THAT(plane_values("named_axes.tif named_axes.tif", {{"planes", "apart"}}), ElementsAre(0, 1, 10, 11, 20, 21));
  EXPECT_THAT([&] { return prepare("unnamed_axes.tif"); }, refuses_with("--planes frames"));
  EXPECT_THAT(prepare("ome_set/c1.ome.tif")->warnings, ElementsAre(HasSubstr("in other files")));
  EXPECT_EQ(prepare("ome_set/c1.ome.tif")->input_files.size(), 2);

  const Json report = Json::parse(run({"stack", folder / "positions.ome.tif", "--impl", "cpu", "--json"}).out);
  EXPECT_EQ(report.at("plane_axes"), Json({"position", "time", "channel"}));
  EXPECT_EQ(report.at("shape"), Json({2, 2, 2, 2, 5}));
  EXPECT_EQ(report.at("depth"), 3);
}

TEST_F(StackSaved, ASortedHyperstackKeepsItsAxesAndNames) {
  for (const char* name : {"o.tif", "o.fits"}) {
    const Cube cube = read_inputs(save("positions.ome.tif", name, {{"op", "sort"}}), {});
    EXPECT_EQ(cube.shape, (Shape{2, 2, 2, 3, 2, 5})) << name;
    EXPECT_EQ(numbers_in(cube), result("positions.ome.tif", {{"op", "sort"}})) << name;
  }
  EXPECT_EQ(layer_name(as_stack(*prepare("o.tif")), 5), "well <B&2>, time 1, GFP");
}

TEST_F(StackSaved, ImageJsCalibrationIsAppliedButNotItsLookUpTable) {
  EXPECT_THAT(result("ij_signed.tif"), Each(-1000));
  EXPECT_EQ(name_of(as_stack(*prepare("ij_signed.tif")).type()), "int16");
  EXPECT_THAT(result("ij_quadratic.tif"), Each(0.5 + 2 * 3 + 0.25 * 9));
  EXPECT_EQ(result("ij_green.tif"), Numbers(10, 8));

  std::string other = read_file(folder / "ij_quadratic.tif");
  add("other.tif", other.replace(other.find("cf=1"), 4, "cf=8"));
  EXPECT_THAT([&] { return prepare("other.tif"); }, refuses_with("calibration function 8"));
}

}  // namespace
}  // namespace warpscope::test
