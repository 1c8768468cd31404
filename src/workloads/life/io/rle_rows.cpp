#include "workloads/life/io/rle_rows.hpp"

#include <algorithm>
#include <utility>

#include "core/host.hpp"
#include "workloads/life/io/pattern_text.hpp"
#include "workloads/life/rules/board_text.hpp"

namespace warpscope::life {
namespace {

RleRows parse_part(std::string_view text, int highest_state) {
  const int last_letter = std::min<int>('A' + highest_state - 1, 'X');
  RleRows part{.text = text};
  std::int64_t count = 0;
  std::int64_t x = 0;
  std::int64_t left = longest_side;
  std::int64_t right = 0;
  for (const char character : text) {
    if (is_digit(character)) {
      count = count * 10 + (character - '0');
    } else if (character == '\n') {
      ++part.lines;
    } else if (const std::int64_t length = std::max<std::int64_t>(std::exchange(count, 0), 1);
               character == 'b' || character == '.') {
      x += length;
    } else if (character == 'o' || (character >= 'A' && character <= last_letter)) {
      if (x + length > longest_side) return {.text = text};
      part.runs.add({static_cast<int>(x), static_cast<int>(part.rows), static_cast<int>(length),
                     character == 'o' ? 1 : character - 'A' + 1});
      left = std::min(left, x);
      right = std::max(right, x += length);
    } else if (character == '$') {
      x = 0;
      part.rows += length;
    } else {
      return {.text = text};
    }
    if (std::max({count, x, part.rows}) > longest_side) return {.text = text};
  }
  if (!part.runs.empty()) {
    const int top = part.runs.pieces().front().first_row();
    part.box = {left, top, right - left, part.runs.back().y + 1 - top};
  }
  part.is_plain = true;
  return part;
}

}  // namespace

std::vector<RleRows> parse_rle_rows(std::string_view text, int highest_state) {
  constexpr std::size_t part_bytes = 1 << 17;
  std::vector<RleRows> parts;
  for (text = text.substr(0, text.rfind('$') + 1); !text.empty(); text.remove_prefix(parts.back().text.size()))
    parts.push_back({.text = text.substr(0, text.find('$', std::min(part_bytes, text.size() - 1)) + 1)});
  parallel_ranges(std::ssize(parts), 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) parts[i] = parse_part(parts[i].text, highest_state);
  });
  return parts;
}

}  // namespace warpscope::life
