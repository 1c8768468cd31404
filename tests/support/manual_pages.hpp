#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpscope::test {

// A fenced block of a Markdown page.
struct CodeBlock {
  std::string language;
  std::string file_name;  // set if the paragraph before the block ends with "`NAME.EXT`:"
  std::vector<std::string> lines;

  // The lines from `first` on, each with its line end.
  [[nodiscard]] std::string text(std::size_t first = 0) const;
};

std::vector<CodeBlock> code_blocks(const std::filesystem::path& page);

// The README, and every page in docs.
std::vector<std::filesystem::path> manual_pages();

}  // namespace warpscope::test
