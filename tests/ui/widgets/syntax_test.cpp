#include "ui/widgets/syntax.hpp"

#include "core/text.hpp"
#include "support/fixtures.hpp"
#include "workloads/registry.hpp"

namespace warpscope::test {
namespace {

TEST(Syntax, EachKindIsFound) {
  std::string marked;
  for (const auto& line :
       ui::tokenise("__global__ void f(int /*n*/) { g<<<1'000, 2.5F>>>(\"a//\\\"\"); } // x\n/* a\nb */ if")) {
    for (const ui::Token& token : line) {
      if (token.kind != ui::Token::Kind::plain)
        marked += std::to_string(static_cast<int>(token.kind)) + ':' + std::string(token.text) + '|';
    }
  }
  EXPECT_EQ(marked,
            "2:__global__|1:void|1:int|4:/*n*/|2:<<<|3:1'000|3:2.5F|2:>>>|3:\"a//\\\"\"|4:// x|4:/* a|4:b */|1:if|");
}

std::vector<std::string> wrapped(const std::vector<ui::Token>& line, std::size_t columns) {
  std::vector<std::string> rows;
  for (const ui::WrappedRow& row : ui::wrap(line, columns)) {
    std::string& text = rows.emplace_back(row.indent, ' ');
    for (const ui::Token& token : row.tokens) text += token.text;
  }
  return rows;
}

TEST(Syntax, ALongLineIsWrappedAtSpacesUnderItsIndent) {
  using ::testing::ElementsAre;
  const auto lines = ui::tokenise("  if (x > 0) sum += in[x];  // a  remark\n\n    a_very_long_name = 1;\n");
  EXPECT_THAT(wrapped(lines.at(0), 40), ElementsAre("  if (x > 0) sum += in[x];  // a  remark"));
  EXPECT_THAT(wrapped(lines.at(0), 19), ElementsAre("  if (x > 0) sum +=", "      in[x];  // a ", "      remark"));
  EXPECT_EQ(ui::wrap(lines.at(0), 19).back().tokens.at(0).kind, ui::Token::Kind::comment);
  EXPECT_THAT(wrapped(lines.at(1), 8), ElementsAre(""));
  EXPECT_THAT(wrapped(lines.at(2), 12), ElementsAre("    a_very_long_name", "        = 1;"));
}

TEST(Syntax, WrappingLosesOnlySpaces) {
  const auto without_spaces = [](std::string text) {
    std::erase_if(text, [](char character) { return character == ' ' || character == '\n'; });
    return text;
  };
  const std::string_view code = all_workloads().front()->about().files.at("src/workloads/life/kernels/shared.cu");
  for (std::size_t columns = 1; columns < 100; ++columns) {
    std::string joined;
    for (const auto& line : ui::tokenise(code)) {
      for (const std::string& row : wrapped(line, columns)) {
        joined += row;
        EXPECT_TRUE(row.size() <= columns || trim(row).find(' ') == std::string_view::npos) << row;
      }
    }
    EXPECT_EQ(without_spaces(joined), without_spaces(std::string(code))) << columns;
  }
}

TEST(Syntax, NoCharacterOfASourceIsLost) {
  std::vector<EmbeddedFile> files;
  for (const auto& workload : all_workloads()) std::ranges::copy(workload->about().files, std::back_inserter(files));
  ASSERT_GT(files.size(), 100);
  for (const EmbeddedFile& file : files) {
    if (!file.name.starts_with("src/")) continue;
    std::string joined;
    for (const auto& line : ui::tokenise(file.bytes)) {
      for (const ui::Token& token : line) joined += token.text;
      joined += '\n';
    }
    EXPECT_EQ(joined, file.bytes) << file.name;
  }
}

}  // namespace
}  // namespace warpscope::test
