#include <random>

#include "support/fixtures.hpp"
#include "support/life_boards.hpp"
#include "workloads/life/io/readers.hpp"
#include "workloads/life/rules/rule_text.hpp"

namespace warpscope::test {
namespace {

using namespace life;

Pattern parse(const std::string& text) {
  TextReader reader("in.rle", text);
  return read_pattern(reader);
}

TEST(LifeRle, AFileAsPeopleSaveItGivesTheCleanFilesCells) {
  const Pattern clean = parse("x = 12, y = 3, rule = B3/S23\n12o2$bo!\n");
  ASSERT_THAT(clean.runs.unpacked(), ::testing::ElementsAre(CellRun{0, 0, 12}, CellRun{1, 2, 1}));
  for (const char* text : {"x=12,y=3\r12o2$bo!", "\n\n  x = 12 ,\ty = 3 , RULE = b3/s23  \n  1 \n  2o 2$ bo !  ",
                           "#P 1 1\nx = 12, y = 3\n6o6A$\n#C\n$.x", "12o$$bo"}) {
    EXPECT_EQ(parse(text).runs.unpacked(), clean.runs.unpacked()) << text;
  }
  EXPECT_THAT(parse("3 o!").runs.unpacked(), ::testing::ElementsAre(CellRun{0, 0, 1}));
  EXPECT_EQ(parse("#r 23/36\nx = 1, y = 1\no!").rule, "23/36");
}

TEST(LifeRle, ErrorsNameTheLineAndTheCause) {
  for (const auto& [text, cause] : {std::pair{"", "in.rle:1: not a pattern file"},
                                    {"#C only words\n", "not a pattern file"},
                                    {"x = 3, y = three\no!", "in.rle:1: not an RLE header"},
                                    {"x = 3, y = 3\r\no$\r\no?o!", "in.rle:3: '?' is not part of RLE"},
                                    {"x = 3, y = 3\n1000000000000000000000o!", "limit of 2,000,000,000"},
                                    {"x = 3, y = 3\n2000000000b2000000000bo!", "limit of 2,000,000,000"},
                                    {"#CXRLE Gen=-1\no!", "Gen cannot be '-1'"},
                                    {"1 2\n3 4\n", "not a pattern file"}}) {
    EXPECT_THAT([&] { parse(text); }, refuses_with(cause)) << text;
  }
}

class LifeFile : public ::testing::Test {
 protected:
  std::string save(const Runner& runner) {
    life_workload().result_output().save(runner.problem(), runner.run(), folder / "out.rle", context);
    return read_file(folder / "out.rle");
  }

  Folder folder;
  Context context{{}};
};

TEST_F(LifeFile, IsWrittenWithItsPlaceGenerationAndComments) {
  const std::string path =
      folder.add("in.rle", "#CXRLE Pos=-3,2 Gen=10\n#N Glider\nx = 3, y = 3, rule = 23/3:p20,16\nbo$2bo$3o!");
  EXPECT_EQ(save(run_life("cpu", {{"pattern", path}, {"steps", std::int64_t{4}}}, context)),
            "#CXRLE Pos=-2,3 Gen=14\n#N Glider\nx = 3, y = 3, rule = B3/S23:P20,16\nbo$2bo$3o!\n");
}

TEST_F(LifeFile, APatternWithNoBoardStaysOnTheUnboundedPlane) {
  const std::string path = folder.add("in.rle", "#CXRLE Pos=5000000000,-7\nx = 3, y = 3\nbo$2bo$3o!");
  EXPECT_EQ(save(run_life("cpu", {{"pattern", path}, {"steps", std::int64_t{400}}}, context)),
            "#CXRLE Pos=5000000100,93 Gen=400\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
}

TEST_F(LifeFile, SizeAndEdgePlaceAPatternAsTheSuffixDoes) {
  const std::string named = folder.add("named.rle", "x = 3, y = 3, rule = B3/S23:P11,8\nbo$2bo$3o!");
  const std::string plain = folder.add("plain.rle", "x = 3, y = 3\nbo$2bo$3o!");
  const Cells expected{{5, 3}, {6, 4}, {4, 5}, {5, 5}, {6, 5}};
  EXPECT_EQ(live_cells(run_life("cpu", {{"pattern", named}}, context), context), expected);
  EXPECT_EQ(
      live_cells(run_life("cpu", {{"pattern", plain}, {"size", Size{11, 8}}, {"edge", "dead"}}, context), context),
      expected);
}

TEST_F(LifeFile, StoppingSavingAndGoingOnChangesNothing) {
  std::mt19937 random(3);
  const auto up_to = [&](std::int64_t most) { return std::uniform_int_distribution<std::int64_t>(1, most)(random); };
  for (int trial = 0; trial < 60; ++trial) {
    Values values{{"size", Size{up_to(200), up_to(30)}},
                  {"rule", to_text(CountRule{static_cast<unsigned>(up_to(1 << 18) - 1)})},
                  {"edge", trial % 2 == 0 ? "torus" : "dead"},
                  {"soup", trial % 11 / 10.0},
                  {"steps", std::int64_t{3}}};
    const std::string halfway = folder.add("half.rle", save(run_life("cpu", values, context)));
    values.set("steps", std::int64_t{7});
    ASSERT_EQ(save(run_life("cpu", {{"pattern", halfway}, {"steps", std::int64_t{4}}}, context)),
              save(run_life("reference", values, context)))
        << to_text(values);
  }
}

}  // namespace
}  // namespace warpscope::test
