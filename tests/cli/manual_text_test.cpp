// What can be checked in the manual without running it.

#include <regex>
#include <set>
#include <sstream>

#include "support/fixtures.hpp"
#include "support/manual_pages.hpp"

namespace warpscope::test {
namespace {

// The names by which a link reaches the page's headings.
std::set<std::string> anchors_of(const std::filesystem::path& page) {
  std::set<std::string> anchors;
  std::istringstream text(read_file(page));
  for (std::string line; std::getline(text, line);) {
    std::smatch heading;
    if (!std::regex_match(line, heading, std::regex("#+ (.*)"))) continue;
    std::string anchor = std::regex_replace(heading.str(1), std::regex(R"([^\w -])"), "");
    std::ranges::transform(anchor, anchor.begin(), [](unsigned char letter) {
      return static_cast<char>(letter == ' ' ? '-' : std::tolower(letter));
    });
    anchors.insert(anchor);
  }
  return anchors;
}

TEST(ManualText, EveryLinkLeadsSomewhere) {
  static const std::regex link(R"(\]\((?!https?:)([^)#]*)#?([^)]*)\))");
  int count = 0;
  for (const auto& page : manual_pages()) {
    const std::string text = read_file(page);
    for (std::sregex_iterator each(text.begin(), text.end(), link), end; each != end; ++each, ++count) {
      const std::filesystem::path target = each->length(1) == 0 ? page : page.parent_path() / each->str(1);
      ASSERT_TRUE(std::filesystem::exists(target)) << page << ": " << each->str();
      if (each->length(2) == 0) continue;
      EXPECT_TRUE(anchors_of(target).contains(each->str(2))) << page << ": " << each->str();
    }
  }
  EXPECT_GE(count, 100);
}

TEST(ManualText, EveryPageHasAnExampleBeforeItsFirstSection) {
  for (const auto& page : manual_pages()) {
    const std::string text = read_file(page);
    EXPECT_LT(text.find("\n```"), text.find("\n## ")) << page;
  }
}

// Only `sh` and `console` blocks are run. In any other, a command must be a synopsis, with capitals or brackets.
TEST(ManualText, NoCommandEscapesBeingRun) {
  static const std::regex whole_command(R"((\$ )?warpscope (?!doctor)[^A-Z\[]*)");
  for (const auto& page : manual_pages()) {
    for (const CodeBlock& block : code_blocks(page)) {
      if (block.language == "sh" || block.language == "console") continue;
      for (const std::string& line : block.lines)
        EXPECT_FALSE(std::regex_match(line, whole_command)) << page << ": " << line;
    }
  }
}

// Synopses, and commands within a sentence, cannot be run, so their flags are checked against --help instead.
TEST(ManualText, NamesOnlyFlagsThatExist) {
  static const std::regex command(
      R"(warpscope ((?:bench |check )?(?:life|rays|stack|genes|nearest)|bench|verify|inspect|doctor)\b([^`\n]*))");
  static const std::regex flag(R"(--[a-z-]+)");
  int count = 0;
  for (const auto& page : manual_pages()) {
    const std::string text = read_file(page);
    for (std::sregex_iterator line(text.begin(), text.end(), command), end; line != end; ++line) {
      std::istringstream words(line->str(1) + " --help");
      const std::string help = run({std::istream_iterator<std::string>(words), {}}).out;
      const std::string arguments = line->str(2);
      for (std::sregex_iterator each(arguments.begin(), arguments.end(), flag); each != end; ++each, ++count) {
        EXPECT_THAT(help, ::testing::HasSubstr(each->str())) << page << ": " << line->str();
      }
    }
  }
  EXPECT_GE(count, 40);
}

}  // namespace
}  // namespace warpscope::test
