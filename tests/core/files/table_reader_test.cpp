#include "core/files/table_reader.hpp"

#include "support/fixtures.hpp"

namespace warpscope::test {
namespace {

using ::testing::ElementsAre;
using Numbers = std::vector<double>;

bool names_x_and_y(const Cells& cells) { return find_column(cells, {"x"}) && find_column(cells, {"y"}); }

TableReader open(std::string_view text) { return TableReader(TextReader("t.csv", text), names_x_and_y); }

Numbers numbers_in(std::string_view text) {
  TableReader table = open(text);
  const std::size_t x = find_column(table.header(), {"x"}).value_or(0);
  const std::size_t y = find_column(table.header(), {"y"}).value_or(1);
  Numbers numbers;
  while (table.next()) numbers.insert(numbers.end(), {table.number(x), table.number(y)});
  return numbers;
}

TEST(TableReader, TellsWhichRowsFollowABlankOne) {
  TableReader table = open("x,y\n1,2\n\n3,4\n5,6\n,\n# note\n7,8\n# note\n9,10\n\n");
  std::vector<bool> follows_blank;
  while (table.next()) follows_blank.push_back(table.follows_blank());
  EXPECT_THAT(follows_blank, ElementsAre(false, true, false, true, false));
}

TEST(TableReader, ReadsOneTableHoweverItWasSaved) {
  for (const char* text : {
           "x,y\n1.5,-2\n3,0.25\n",
           "1.5,-2\n3,0.25",
           "\xEF\xBB\xBFX,Y\r\n1.5,-2\r\n3,0.25\r\n",
           "x;y\n1,5;-2\n3;0,25\n",
           "sep=;\nx;y\n1,500;-2,000\n3,000;0,250\n",
           "x\ty\n1,5\t-2\n3\t0,25\n",
           "1,5 -2\n3 0,25\n",
           "  1.5e0   -2 \n+3\t.25\n",
           "x , y\n1.5 , −2\n3 , 0.25\n",
           "\"x\",\"y\"\n\"1,5\",\"-2\"\n\"3\",\"0,25\"\n",
           "Scan 12, second try;;\n;;\nx (1/m);y [1/m];\n1,5;-2;\n;;\n3;0,25;\n;;\n",
           "Samples,2\n\nx,y\n1.5,-2\n3,0.25\n",
           "The x and y of scan 12\nx y\n1.5 -2\n3 0.25\n",
           "Radial scan number 12\n1.5 -2\n3 0.25\n",
           "# a 5\" disc, \"quoted\n1.5 -2 # first\n\n3 0.25#last\n",
           "# y, x\n-2 1.5\n0.25 3\n",
           "Spoke #,note,y,\"x\n(1/m)\"\n1,\"a, \"\"b\"\" # c\",-2,1.5\n2,,0.25,3\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(numbers_in(text), (Numbers{1.5, -2, 3, 0.25}));
  }
}

TEST(TableReader, KeepsEmptyCellsAndTheTextOfQuotedOnes) {
  TableReader table = open("Title\ntime\ta\tb\n\t\"say \"\"hi\"\"\"\t2\n1\t\t3\t\n");
  EXPECT_THAT(table.header(), ElementsAre("time", "a", "b"));
  EXPECT_EQ(table.line(), 2);
  ASSERT_TRUE(table.next());
  EXPECT_THAT(table.cells(), ElementsAre("", "say \"hi\"", "2"));
  ASSERT_TRUE(table.next());
  EXPECT_THAT(table.cells(), ElementsAre("1", "", "3"));
  EXPECT_EQ(table.cell(7), "");
  EXPECT_FALSE(table.next());
}

TEST(TableReader, TellsThousandsFromDecimalsByTheOtherCellsOrRefuses) {
  EXPECT_EQ(numbers_in("\"1,234\",0.5\n\"1,234.5\",1\n"), (Numbers{1234, 0.5, 1234.5, 1}));
  EXPECT_EQ(numbers_in("1,234;2\n1.234,5;1\n"), (Numbers{1.234, 2, 1234.5, 1}));
  EXPECT_EQ(numbers_in("1.234;2\n"), (Numbers{1.234, 2}));
  EXPECT_THAT([] { numbers_in("1,234\t2\n"); }, refuses_with("t.csv:1: column 1 holds '1,234', which may be"));
  EXPECT_THAT([] { numbers_in("0,5;2\n1.234;1\n"); }, refuses_with("t.csv:2: column 1 holds '1.234', which may be"));
}

TEST(TableReader, NamesTheLineAndTheCause) {
  const auto reading = [](const std::string& text) { return [text] { numbers_in(text); }; };
  EXPECT_THAT(reading("x,y\n\n1,nan\n"), refuses_with("t.csv:3: column 'y' is NaN"));
  EXPECT_THAT(reading("-inf,inf\n1,2\n"), refuses_with("t.csv:1: column 1 is Inf"));
  EXPECT_THAT(reading("1,2x\n1,2\n"), refuses_with("t.csv:1: column 2 holds '2x', which is not a number"));
  EXPECT_THAT(reading("x,y\n#N/A,1\n1,2\n"), refuses_with("t.csv:2: column 'x' holds '#N/A'"));
  EXPECT_THAT(reading("x,y\n1,2\n3\n"), refuses_with("t.csv:3: column 'y' is empty"));
  EXPECT_THAT(reading("x,y\n1,\"2\n3,4\n"), refuses_with("t.csv:2: a quotation mark"));
  EXPECT_THAT(reading(std::string("\xFF\xFEx\0,\0", 6)), refuses_with("UTF-16"));

  std::string long_table;
  for (std::size_t row = 0; row < 2 * TableReader::rows_examined; ++row) long_table += "1,2\n";
  EXPECT_THAT(reading(long_table + "1,?\n"), refuses_with("t.csv:401:"));
}

}  // namespace
}  // namespace warpscope::test
