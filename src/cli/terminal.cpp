#include "cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <utility>

namespace warpscope::cli {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

void ProgressLine::erase() {
  if (std::exchange(shown_, false)) std::fputs(erase_line, stderr);
}

void ProgressLine::update(double share, const std::string& activity) {
  constexpr double refresh_seconds = 0.1;
  if (since_shown_.seconds() >= refresh_seconds) show(share, activity);
}

void ProgressLine::show(std::optional<double> share, const std::string& activity) {
  if (isatty(STDERR_FILENO) == 0) return;
  fmt::print(stderr, "{}{}{:.70}", erase_line, share ? fmt::format("{:3.0f}%  ", 100 * *share) : "", activity);
  since_shown_ = {};
  shown_ = true;
}

// UTF-8 continuation bytes take no room.
std::size_t columns_of(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

std::string format_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], columns_of(row[i]));
  }
  std::string table;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - columns_of(row[i]), ' ');
      line += "  " + (alignment[i] == '<' ? row[i] + padding : padding + row[i]);
    }
    table += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return table;
}

std::string summarise(const Json& report) {
  std::string text;
  for (const auto& [key, value] : report.items()) {
    if (value.is_structured()) continue;
    std::string shown = value.is_string() ? value.get<std::string>() : value.dump();
    if (value.is_number_float()) shown = fmt::format("{:.6g}", value.get<double>());
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", key, shown);
  }
  return text;
}

}  // namespace warpscope::cli
