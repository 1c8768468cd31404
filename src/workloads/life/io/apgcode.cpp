#include <fmt/format.h>

#include <utility>

#include "core/text.hpp"
#include "workloads/life/io/pattern_builder.hpp"
#include "workloads/life/io/readers.hpp"

namespace warpscope::life {
namespace {

constexpr std::string_view column_digits = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr int strip_height = 5;

// An apgcode lists strips of five rows. Each digit from 0 to v is one column of a strip; w, x and y skip empty columns,
// and z starts the next strip. Returns the population.
std::int64_t read_strips(std::string_view strips, const PatternText& text, PatternBuilder& builder) {
  const auto take_digit = [&] {
    if (strips.empty()) throw text.error("the apgcode ends in y, which needs one more character; copy all of it");
    if (strips.front() == '_') throw text.error("this apgcode has more than two states, which is not supported");
    const std::size_t digit = column_digits.find(strips.front());
    if (digit == std::string_view::npos) {
      throw text.error(show_character(strips.front()) + " is not part of an apgcode, which uses 0 to 9 and a to z");
    }
    strips.remove_prefix(1);
    return static_cast<int>(digit);
  };
  std::int64_t population = 0;
  for (Point top; !strips.empty();) {
    const int digit = take_digit();
    switch (column_digits[digit]) {
      case 'w': top.x += 2; break;
      case 'x': top.x += 3; break;
      case 'y': top.x += 4 + take_digit(); break;
      case 'z': top = {0, top.y + strip_height}; break;
      default:
        for (int row = 0; row < strip_height; ++row) {
          if ((digit >> row & 1) == 0) continue;
          builder.add({top.x, top.y + row}, 1, 1);
          ++population;
        }
        ++top.x;
    }
  }
  return population;
}

void read_code(std::string_view code, const PatternText& text, PatternBuilder& builder) {
  if (!code.starts_with('x')) {
    throw text.error("this kind of apgcode names a growth and holds no cells; give one that starts with xs, xp or xq");
  }
  const std::size_t underscore = code.find('_');
  const std::int64_t population = read_strips(code.substr(underscore + 1), text, builder);
  const std::string_view number = code.substr(2, underscore - 2);
  if (code.starts_with("xs") && parse_integer(number) != population) {
    throw text.error(fmt::format("the apgcode promises {} cells and holds {}; copy it again", number, population));
  }
  builder.add_comment('N', code);
}

}  // namespace

bool is_apgcode(std::string_view text) {
  if (text.size() < 4) return false;
  const std::string_view kind = text.substr(0, 2);
  const std::size_t end = text.find_first_not_of("0123456789", 2);
  return (kind == "xs" || kind == "xp" || kind == "xq" || kind == "yl") && end > 2 && end < text.size() &&
         text[end] == '_';
}

Pattern read_apgcode(PatternText& text) {
  PatternBuilder builder(text);
  for (bool has_code = false; text.skip_to_text();) {
    const std::string line(trim(text.rest_of_line()));
    if (line.starts_with("#r")) {
      builder.set_rule(line.substr(2));
    } else if (line.starts_with('#')) {
      builder.add_comment_line(line);
    } else if (std::exchange(has_code, true)) {
      throw text.error("there is more after the apgcode; give one code, on one line");
    } else {
      read_code(line, text, builder);
    }
  }
  Pattern pattern = std::move(builder).finish();
  pattern.declared_size = {pattern.extent.right(), pattern.extent.bottom()};
  return pattern;
}

}  // namespace warpscope::life
