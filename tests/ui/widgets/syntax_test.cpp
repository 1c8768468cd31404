#include "ui/widgets/syntax.hpp"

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
