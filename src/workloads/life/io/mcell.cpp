#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "workloads/life/io/pattern_builder.hpp"
#include "workloads/life/io/readers.hpp"

namespace warpscope::life {
namespace {

class MCellParser {
 public:
  explicit MCellParser(PatternText& text) : text_(text), builder_(text) {}

  Pattern parse() && {
    while (text_.skip_to_text()) read_line(text_.rest_of_line());
    require_known_game();
    Pattern pattern = std::move(builder_).finish();
    const Region extent = pattern.extent;
    pattern.declared_size = {extent.right(), extent.bottom()};
    if (board_ == Size{}) return pattern;

    if (pattern.rule.empty()) pattern.rule = "B3/S23";
    pattern.rule += fmt::format(":{}{},{}", wraps_ ? 'T' : 'P', board_.width, board_.height);
    if (pattern.rule_source.empty()) pattern.rule_source = pattern.source;
    // MCell centres the live cells, and rounds the other way from RLE.
    pattern.position = Point{(board_.width + 1 - extent.width) / 2 - board_.width / 2,
                             (board_.height + 1 - extent.height) / 2 - board_.height / 2};
    return pattern;
  }

 private:
  void read_line(std::string_view line) {
    const std::string_view key = take_word(line);
    if (!key.starts_with('#'))
      throw text_.error(fmt::format("{} is not part of MCell, whose lines begin with #", quote(key)));
    if (key == "#L") {
      require_known_game();
      read_cells(line);
    } else if (key == "#GOLLY" || key == "#RULE") {
      if (builder_.pattern.rule.empty()) builder_.set_rule(line);
      names_gollys_rule_ = names_gollys_rule_ || key == "#GOLLY";
    } else if (key == "#GAME") {
      game_ = trim(line);
      game_source_ = text_.place();
    } else if (key == "#BOARD") {
      read_board(lower_case(trim(line)));
    } else if (key == "#WRAP") {
      if (trim(line) != "0" && trim(line) != "1") throw text_.error("#WRAP takes 1 for a torus, or 0 for dead edges");
      wraps_ = trim(line) == "1";
    } else if (key == "#D" || key == "#N") {
      builder_.add_comment(key == "#N" ? 'N' : 'C', line);
    }
  }

  // In the other games, the text of a rule means something else.
  void require_known_game() const {
    const std::string game = lower_case(game_);
    if (names_gollys_rule_ || game == "life" || game == "generations" || game == "larger than life") return;
    throw BadInput(fmt::format("{}: the MCell game {} is not supported; give a pattern of the game Life", game_source_,
                               quote(game_)));
  }

  void read_board(std::string_view size) {
    const std::size_t cross = std::min(size.find('x'), size.size());
    const auto width = parse_integer(size.substr(0, cross));
    const auto height = parse_integer(size.substr(std::min(cross + 1, size.size())));
    if (!width || !height || *width < 0 || *height < 0) {
      throw text_.error(fmt::format("#BOARD cannot be {}: give a size such as 200x150", quote(size)));
    }
    builder_.require_within_limit(std::max(*width, *height));
    board_ = {*width, *height};
  }

  void read_cells(std::string_view tags) {
    for (const char tag : tags) {
      if (is_digit(tag)) {
        count_ = 10 * count_ + (tag - '0');
        builder_.require_within_limit(count_);
      } else if (tag >= 'a' && tag <= 'j' && prefix_ == 0) {
        prefix_ = 24 * (tag - 'a' + 1);
      } else if (!is_blank(tag)) {
        read_tag(tag, std::max<std::int64_t>(std::exchange(count_, 0), 1), std::exchange(prefix_, 0));
      }
    }
  }

  void read_tag(char tag, std::int64_t count, int prefix) {
    if (tag >= 'A' && tag <= 'X') {
      builder_.add(next_, count, prefix + tag - 'A' + 1);
    } else if (prefix != 0 || (tag != '.' && tag != '$')) {
      throw text_.error(show_character(tag) + " does not belong here; MCell's rows use ., A, $ and counts");
    }
    next_ = tag == '$' ? Point{0, next_.y + count} : Point{next_.x + count, next_.y};
    builder_.require_within_limit(std::max(next_.x, next_.y));
  }

  PatternText& text_;
  PatternBuilder builder_;
  std::string game_ = "Life";
  std::string game_source_;
  bool names_gollys_rule_ = false;
  Size board_;
  bool wraps_ = false;
  std::int64_t count_ = 0;
  int prefix_ = 0;  // what a lower-case letter adds to the next state
  Point next_;
};

}  // namespace

Pattern read_mcell(PatternText& text) { return MCellParser(text).parse(); }

}  // namespace warpscope::life
