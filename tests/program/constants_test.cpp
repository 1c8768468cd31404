#include "program/constants.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "program/active_code.hpp"

namespace warpscope::test::constants_tests {
namespace {

using namespace program;
using ::testing::ElementsAre;
using ::testing::Pair;

std::vector<std::pair<std::string, double>> values_in(const std::string& text,
                                                      const std::vector<std::string>& definitions = {}) {
  std::vector<std::pair<std::string, double>> values;
  for (const Constant& constant : constants_in(text, definitions)) values.emplace_back(constant.name, constant.value);
  return values;
}

TEST(Constants, AreTheNumbersAtFileScope) {
  EXPECT_THAT(values_in(R"cu(
#define N (1 << 20)
#  define SIZE 1024 * 3  // a comment
#define RATE -0.5f
#define TWICE(x) 2
#define NAME "3"
#define AREA (N * N)
constexpr int a = 1'000, b = 0x10;
static const unsigned int mask = 7u;
constexpr double step = 1e-3;
constexpr int derived = 2 * a + 1;
// constexpr int in_comment = 1;
const char* text = R"x(
constexpr int in_string = 1;
)x";
namespace tuning {
inline constexpr std::size_t tile = 16;
}
struct Box {
  static constexpr int member = 1;
};
void work() {
  const int local = 2;
}
constexpr float last = 2;
)cu"),
              ElementsAre(Pair("N", 1 << 20), Pair("SIZE", 3072), Pair("RATE", -0.5), Pair("a", 1000), Pair("b", 16),
                          Pair("mask", 7), Pair("step", 1e-3), Pair("tile", 16), Pair("last", 2)));
}

TEST(Constants, ComeFromTheBranchThatIsCompiled) {
  const std::string text =
      "#ifdef SMALL\n#define N 4\n#elif 0\n#define N 5\n#else\n#define N 6\n#endif\n#if N\nconst int m = 1;\n#endif\n"
      "#if !defined(N)\nconst int never = 1;\n#endif\n";
  EXPECT_THAT(values_in(text, {"SMALL"}), ElementsAre(Pair("N", 4), Pair("m", 1)));
  EXPECT_THAT(values_in(text), ElementsAre(Pair("N", 6), Pair("m", 1)));
  EXPECT_THAT(values_in("#if __CUDA_ARCH__ > 700\n#define N 1\n#else\n#define N 2\n#endif\n"),
              ElementsAre(Pair("N", 1), Pair("N", 2)));
}

TEST(Constants, ANewValueKeepsItsTypeAndChangesNothingElse) {
  EXPECT_EQ(with_values("#define N (1 << 4)  // rows\nconstexpr float a = 2, b = 0.5f;\nconst unsigned c = 3u;\n",
                        {{"N", 24}, {"a", 0.25}, {"b", -3}, {"c", 3}, {"absent", 1}}, {}),
            "#define N 24  // rows\nconstexpr float a = 0.25, b = (-3.0f);\nconst unsigned c = 3u;\n");
  EXPECT_EQ(constants_in("const int n = 1;  // how many", {}).at(0).comment, "how many");
}

TEST(Constants, AnyValueThatIsWrittenIsReadBack) {
  std::string text = "#define WHOLE 1\nconstexpr double real = 1.5;\n";
  for (std::uint64_t trial = 0; trial < 200; ++trial) {
    std::mt19937_64 random(trial);
    const auto whole = static_cast<double>(static_cast<std::int64_t>(random()) >> (11 + trial % 50));
    const double real = std::ldexp(whole, static_cast<int>(trial) - 100);
    text = with_values(text, {{"WHOLE", whole}, {"real", real}}, {});
    ASSERT_THAT(values_in(text), ElementsAre(Pair("WHOLE", whole), Pair("real", real))) << text;
  }
}

TEST(Constants, SizesDoubleAndSmallCountsGoByOne) {
  const Constant whole;
  EXPECT_EQ(next_value(whole, 0, true), 1);
  EXPECT_EQ(next_value(whole, 2, true), 3);
  EXPECT_EQ(next_value(whole, 16, true), 32);
  EXPECT_EQ(next_value(whole, 16, false), 8);
  EXPECT_EQ(next_value(whole, 4, false), 3);
  EXPECT_EQ(next_value(whole, 1000, false), 500);
  EXPECT_EQ(next_value({.is_whole = false}, 0.5, false), 0.25);
}

TEST(ActiveCode, KeepsEveryPlaceInAnyText) {
  constexpr std::array pieces{"\"", "'",       "R\"(",    "/*",       "*/",         "//", "\n",
                              "\\", "#if 0\n", "#else\n", "#endif\n", "#define A ", "1",  "{"};
  for (std::uint64_t trial = 0; trial < 500; ++trial) {
    std::mt19937_64 random(trial);
    std::string text;
    while (text.size() < trial % 60) text += pieces.at(random() % pieces.size());
    const std::string code = active_code(text, {});
    ASSERT_EQ(code.size(), text.size());
    for (std::size_t at = 0; at < text.size(); ++at)
      ASSERT_TRUE(code[at] == text[at] || (code[at] == ' ' && text[at] != '\n')) << text;
  }
}

}  // namespace
}  // namespace warpscope::test::constants_tests
