#include <random>

#include "core/parameter.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

TEST(Text, NumbersHaveThreeDigitsAndAUnit) {
  EXPECT_EQ(format_count(12480), "12,480");
  EXPECT_EQ(format_count(-1234567), "-1,234,567");
  EXPECT_EQ(format_prefixed(33.84e12), "33.8 T");
  EXPECT_EQ(format_prefixed(999.7e9), "1.00 T");
  EXPECT_EQ(format_duration(0.0038), "3.80 ms");
  EXPECT_EQ(format_ratio(0.998), "1.00×");
  EXPECT_EQ(format_ratio(0.00012), "0.00012×");
  EXPECT_EQ(format_ratio(6.5e-5), "0.000065×");
  EXPECT_EQ(format_bytes(1.25 * (1 << 30)), "1.25 GiB");
}

TEST(Text, AUsersTextCannotBreakALine) { EXPECT_EQ(quote("a\nb\x1b[0m"), "'a?b?[0m'"); }

TEST(Statistics, SpreadIsTheInterquartileRangeOverTheMedian) {
  EXPECT_DOUBLE_EQ(median({4, 1, 3, 2}), 2.5);
  EXPECT_DOUBLE_EQ(relative_spread({9, 10, 11, 1, 1000}), 0.2);
}

TEST(Parameter, RefusalNamesTheParameterAndWhatItTakes) {
  const Parameter size{.name = "size", .initial = Size{8, 8}, .min = 1, .max = 100};
  EXPECT_EQ(size.parse(" 3 X 4 "), Value(Size{3, 4}));
  for (const char* text : {"0x4", "3x101", "3", "3x", "x", "3x4x5", "-3x4", "1e1x4", "99999999999999999999x1", ""}) {
    EXPECT_THAT([&] { static_cast<void>(size.parse(text)); }, refuses_with("with sides from 1 to 100")) << text;
  }
  const Parameter share{.name = "share", .initial = 0.5, .min = 0, .max = 1};
  for (const char* text : {"nan", "inf", "1.01", "-0.1", "0,5", "50%"}) {
    EXPECT_THAT([&] { static_cast<void>(share.parse(text)); }, refuses_with("share cannot be")) << text;
  }
  const Parameter edge{.name = "edge", .initial = "torus", .choices = {"torus", "dead"}};
  EXPECT_EQ(edge.parse("Dead"), Value("dead"));
  EXPECT_THAT([&] { static_cast<void>(edge.parse("klein")); }, refuses_with("one of torus, dead"));
}

TEST(Parameter, EveryRealSurvivesItsText) {
  const Parameter share{.name = "share", .initial = 0.5, .min = 0, .max = 1};
  std::mt19937_64 random(1);
  for (int i = 0; i < 1000; ++i) {
    const Value value = std::pow(std::uniform_real_distribution()(random), i % 40);
    EXPECT_EQ(share.parse(to_text(value)), value);
  }
}

}  // namespace
}  // namespace warpscope::test
