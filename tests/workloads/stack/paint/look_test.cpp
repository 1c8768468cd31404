#include "workloads/stack/paint/look.hpp"

#include <algorithm>
#include <numbers>

#include "core/random.hpp"
#include "workloads/stack/arrays.hpp"

namespace warpscope::test::look_tests {
namespace {

using namespace stack;

constexpr double sky = 511;
constexpr double sigma = 24;
constexpr int side = 128;

// A sky with Gaussian noise, in which every 200th pixel is brighter by `stars` sigma. The tails matter here, and
// those of RandomSequence::normal() are too short.
Numbers star_field(double stars) {
  const RandomStream random(1);
  Numbers values(std::size_t{side} * side);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double radius = std::sqrt(-2 * std::log(1 - random.uniform_double(2 * i)));
    const double noise = radius * std::cos(2 * std::numbers::pi * random.uniform_double(2 * i + 1));
    values[i] = sky + sigma * (noise + (i % 200 == 0 ? stars : 0));
  }
  return values;
}

Contrast contrast_of(const Numbers& frame, const Values& look = {}) {
  const Folder folder;
  const auto problem =
      StackWorkload().prepare({{"input", folder.add("a.npy", npy_of({}, {1, side, side}, frame))}}, {});
  return make_look({.look = look}, as_stack(*problem)).contrast;
}

TEST(StackContrast, TheSkyIsDarkHoweverFaintItsStarsAre) {
  for (const double stars : {3, 10, 1000}) {
    const Contrast contrast = contrast_of(star_field(stars));
    EXPECT_LT(contrast.brightness(sky), 0.15) << stars;
    EXPECT_GT(contrast.brightness(sky + stars * sigma), 0.5) << stars;
  }
}

TEST(StackContrast, AnImageWithNoSkyKeepsItsWholeRange) {
  Numbers ramp(std::size_t{side} * side);
  for (double count = 0; double& value : ramp) value = count++ / static_cast<double>(ramp.size());
  const Contrast contrast = contrast_of(ramp);
  EXPECT_NEAR(contrast.black, 0, 0.01);
  EXPECT_NEAR(contrast.white, 1, 0.01);
}

// Saved scenes rely on this.
TEST(StackContrast, ChosenPointsAreFractionsOfTheRangeInAStarFieldToo) {
  const Contrast contrast = contrast_of(star_field(0), {{"black", 0.5}, {"white", 1.0}});
  EXPECT_NEAR(contrast.black, sky, 0.2 * sigma);
  EXPECT_NEAR(contrast.white, sky + 2.5 * sigma, 0.2 * sigma);
}

}  // namespace
}  // namespace warpscope::test::look_tests
