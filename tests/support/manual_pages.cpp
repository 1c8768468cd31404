#include "support/manual_pages.hpp"

#include <regex>
#include <sstream>

#include "support/fixtures.hpp"

namespace warpscope::test {

std::string CodeBlock::text(std::size_t first) const {
  std::string joined;
  for (std::size_t index = first; index < lines.size(); ++index) joined += lines[index] + '\n';
  return joined;
}

std::vector<CodeBlock> code_blocks(const std::filesystem::path& page) {
  static const std::regex names_a_file(R"(`([\w-]+\.\w+)`:$)");
  std::istringstream text(read_file(page));
  std::vector<CodeBlock> blocks;
  bool inside = false;
  std::string lead_in;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("```")) {
      inside = !inside;
      std::smatch name;
      std::regex_search(lead_in, name, names_a_file);
      if (inside) blocks.push_back({.language = line.substr(3), .file_name = name.str(1)});
      lead_in.clear();
    } else if (inside) {
      blocks.back().lines.push_back(line);
    } else if (!line.empty()) {
      lead_in = line;
    }
  }
  return blocks;
}

std::vector<std::filesystem::path> manual_pages() {
  std::vector<std::filesystem::path> pages{source_folder() / "README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  std::ranges::sort(pages);
  return pages;
}

}  // namespace warpscope::test
