#include <fmt/format.h>

#include "core/text.hpp"
#include "workloads/life/io/pattern_builder.hpp"
#include "workloads/life/io/readers.hpp"

// Life 1.05 has blocks of rows, and 1.06 lists cells. Like Golly, this reader accepts both kinds of line in either
// format.
namespace warpscope::life {
namespace {

Point read_point(std::string_view words, const PatternText& text) {
  std::string_view rest = words;
  const auto number = [&] {
    const std::string_view word = take_word(rest);
    return parse_integer(word.substr(word.starts_with('+') ? 1 : 0));
  };
  const auto x = number();
  const auto y = number();
  const auto near = [](std::int64_t part) { return part >= -furthest && part <= furthest; };
  if (x && y && rest.empty() && near(*x) && near(*y)) return {*x, *y};
  throw text.error(
      fmt::format("{} is not a place: give x and y, such as -3 12, each within 2×10^18 of 0", quote(trim(words))));
}

void read_row(std::string_view row, Point next, const PatternText& text, PatternBuilder& builder) {
  for (const char mark : row) {
    if (mark == '*' || mark == 'O' || mark == 'o') {
      builder.add_at(next, 1, 1);
    } else if (mark != '.') {
      throw text.error(show_character(mark) + " is not part of Life 1.05, whose rows use . and *");
    }
    ++next.x;
  }
}

}  // namespace

Pattern read_lif(PatternText& text) {
  PatternBuilder builder(text);
  Point row_start;
  while (text.skip_to_text()) {
    const std::string line(trim(text.rest_of_line()));
    const std::string_view value = std::string_view(line).substr(std::min<std::size_t>(2, line.size()));
    if (line.starts_with("#P")) {
      if (!value.empty()) row_start = read_point(value, text);
    } else if (line == "#N") {
      builder.set_rule("B3/S23");
    } else if (line.starts_with("#R") || line.starts_with("#r")) {
      builder.set_rule(value);
    } else if (line.starts_with("#D") || line.starts_with("#C")) {
      builder.add_comment('C', value);
    } else if (line.starts_with('#')) {
      if (!lower_case(line).starts_with("#life 1.0")) builder.add_comment_line(line);
    } else if (line.starts_with('-') || line.starts_with('+') || is_digit(line.front())) {
      builder.add_at(read_point(line, text), 1, 1);
    } else {
      read_row(line, row_start, text, builder);
      ++row_start.y;
    }
  }
  return std::move(builder).finish();
}

}  // namespace warpscope::life
