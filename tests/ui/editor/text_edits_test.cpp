#include "ui/editor/text_edits.hpp"

#include <gmock/gmock.h>

namespace warpscope::test {
namespace {

TEST(TextEdits, ANewLineKeepsItsIndentAndABraceAddsTheTextsOwnLevel) {
  EXPECT_EQ(ui::indent_after("\n"), "");
  EXPECT_EQ(ui::indent_after("f() {\n"), "  ");
  EXPECT_EQ(ui::indent_after("f() {\n    a();\n"), "    ");
  EXPECT_EQ(ui::indent_after("f() {\n    if (a) {  // why\n"), "        ");
  EXPECT_EQ(ui::indent_after("f() {\n\tif (a) {\n"), "\t\t");
  EXPECT_EQ(ui::indent_after("  a();  // {\n"), "  ");
}

TEST(TextEdits, AClosingBraceGoesUnderTheLineThatOpenedIt) {
  EXPECT_EQ(ui::excess_indent("f() {\n  if (a) {\n    b(\"{\");\n    }"), 2);
  EXPECT_EQ(ui::excess_indent("f() {\n  if (a) {\n  }\n  }"), 2);
  EXPECT_EQ(ui::excess_indent("f() {\n  a(); }"), 0);
  EXPECT_EQ(ui::excess_indent("  }"), 0);
}

TEST(TextEdits, FindingIgnoresCase) {
  EXPECT_THAT(ui::find_all("Tile tile TILES", "tile"), ::testing::ElementsAre(0, 5, 10));
  EXPECT_THAT(ui::find_all("tile", ""), ::testing::IsEmpty());
}

}  // namespace
}  // namespace warpscope::test
