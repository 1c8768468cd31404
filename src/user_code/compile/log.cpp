#include "user_code/compile/log.hpp"

#include <algorithm>
#include <charconv>

#include "core/text.hpp"

namespace warpscope::user_code {

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::optional<LogLine> parse_log_line(std::string_view line) {
  if (line.starts_with(' ')) return std::nullopt;  // quoted source
  std::size_t marker = std::string_view::npos;
  for (const char* word : {": error", ": catastrophic error", ": fatal error", ": warning", "; error", "ptxas error",
                           "ptxas fatal", "nvcc fatal", "nvlink error"}) {
    marker = std::min(marker, line.find(word));
  }
  const std::size_t colon = marker == std::string_view::npos ? marker : line.find(':', marker + 1);
  if (colon == std::string_view::npos) return std::nullopt;
  return LogLine{std::string(line.substr(0, marker)), !line.substr(marker).starts_with(": warning"),
                 std::string(trim(line.substr(colon + 1)))};
}

int number_starting(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace warpscope::user_code
