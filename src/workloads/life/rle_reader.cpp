#include "workloads/life/rle_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/host.hpp"
#include "core/text.hpp"
#include "workloads/life/rule_text.hpp"

namespace warpscope::life {
namespace {

constexpr std::size_t most_comment_bytes = 16 << 20;
constexpr std::size_t runs_between_memory_checks = 1 << 24;

bool is_blank(int character) { return character == ' ' || character == '\t'; }

class RleParser {
 public:
  explicit RleParser(TextReader& reader) : reader_(reader) { pattern_.source = reader.name(); }

  Pattern parse() && {
    for (bool first_line = true; !finished_ && skip_to_text(); first_line = false) {
      const int character = reader_.peek();
      if (first_line) refuse_other_formats(character);
      if (character == '#') {
        read_comment();
      } else if ((character == 'x' || character == 'X') && !has_header_ && !has_rows_) {
        read_header();
      } else {
        read_cells();
      }
    }
    if (!has_header_ && !has_rows_) throw reader_.error("not a pattern file: it has no cells and no header");
    if (!pattern_.runs.empty()) {
      const std::int64_t top = pattern_.runs.front().y;
      pattern_.extent = {left_, top, right_ - left_, pattern_.runs.back().y + 1 - top};
    }
    return std::move(pattern_);
  }

 private:
  // False at the end of the file.
  bool skip_to_text() {
    while (is_blank(reader_.peek()) || reader_.peek() == '\n') reader_.get();
    return reader_.peek() != TextReader::end_of_file;
  }

  [[nodiscard]] BadInput other_format(std::string_view format) const {
    return reader_.error(fmt::format("this is {} file, and only RLE is read; save it as RLE in Golly", format));
  }

  void refuse_other_formats(int first_character) const {
    if (first_character == '!') throw other_format("a plaintext (.cells)");
    if (first_character == '[') throw other_format("a macrocell");
    if (first_character == 0xff || first_character == 0xfe) {
      throw reader_.error("this looks like UTF-16 text; save it as UTF-8");
    }
  }

  void read_comment() {
    const std::string line(trim(reader_.rest_of_line()));
    if (!has_header_ && line.starts_with("#Life 1.0")) throw other_format("a Life 1.05 or 1.06");
    if (!has_header_ && line.starts_with("#MCell")) throw other_format("an MCell");
    if (line.starts_with("#CXRLE")) {
      // As in Golly, it counts only at the very top.
      if (pattern_.comments.empty() && !has_header_ && !has_rows_) read_place(line);
    } else if (line.starts_with("#r")) {
      set_rule(line.substr(2));
    } else {
      comment_bytes_ += line.size();
      if (comment_bytes_ > most_comment_bytes) throw reader_.error("the comments pass the limit of 16 MiB");
      pattern_.comments.push_back(line);
    }
  }

  void read_place(const std::string& line) {
    // Spaces may stand round the signs that join a key to its numbers.
    std::string spaced = lower_case(line);
    std::ranges::replace_if(spaced, [](char letter) { return letter == '=' || letter == ','; }, ' ');
    std::istringstream words(spaced);
    const auto number = [&](std::string_view key, std::int64_t lowest) {
      std::string word;
      words >> word;
      const auto value = parse_integer(word);
      if (value && *value >= lowest && *value <= last_generation) return *value;
      throw reader_.error(fmt::format("{} cannot be {}: give a whole number from {} to 10^18", key, quote(word),
                                      lowest == 0 ? "0" : "-10^18"));
    };
    for (std::string key; words >> key;) {
      if (key == "gen") pattern_.generation = number("Gen", 0);
      if (key == "pos") pattern_.position = Point{number("Pos", -last_generation), number("Pos", -last_generation)};
    }
  }

  void set_rule(std::string_view text) {
    pattern_.rule = trim(text);
    pattern_.rule_source = reader_.place();
  }

  // "x = 3, y = 3, rule = B3/S23:T64,48". The rule comes last, and may hold commas itself.
  void read_header() {
    const std::string line = reader_.rest_of_line();
    const auto malformed = [&] {
      return reader_.error(
          fmt::format("not an RLE header: {}; it should look like 'x = 3, y = 3, rule = B3/S23'", quote(trim(line))));
    };
    for (std::string_view rest = line; !trim(rest).empty();) {
      const auto equals = rest.find('=');
      if (equals == std::string_view::npos) throw malformed();
      const std::string key = lower_case(trim(rest.substr(0, equals)));
      rest.remove_prefix(equals + 1);
      if (key == "rule") {
        set_rule(rest);
        break;
      }
      const std::string_view value = rest.substr(0, rest.find(','));
      rest.remove_prefix(std::min(value.size() + 1, rest.size()));
      const auto side = parse_integer(value);
      if (!side || *side < 0 || (key != "x" && key != "y")) throw malformed();
      (key == "x" ? pattern_.declared_size.width : pattern_.declared_size.height) = *side;
    }
    has_header_ = true;
  }

  // One line of them. A count may go on in the next line.
  void read_cells() {
    has_rows_ = true;
    while (!finished_ && reader_.peek() != '\n' && reader_.peek() != TextReader::end_of_file) {
      const int character = reader_.get();
      if (character >= '0' && character <= '9') {
        count_ = count_ * 10 + (character - '0');
        if (count_ > longest_side) throw too_large();
      } else if (is_blank(character)) {
        // As in Golly, a blank cancels a count. One that an editor left at the end of a line does not.
        while (is_blank(reader_.peek())) reader_.get();
        if (reader_.peek() != '\n') count_ = 0;
      } else {
        read_tag(static_cast<char>(character), std::max<std::int64_t>(count_, 1));
        count_ = 0;
      }
    }
  }

  void read_tag(char tag, std::int64_t count) {
    const auto is_state = [](int letter) { return letter >= 'A' && letter <= 'X'; };
    const bool prefix = tag >= 'p' && tag <= 'y';
    if (prefix && is_state(reader_.peek())) {
      const auto letter = static_cast<char>(reader_.get());
      throw bad_state(24 * (tag - 'p' + 1) + letter - 'A' + 1, std::string{tag, letter});
    }
    if (tag == 'b' || tag == '.') {
      x_ += count;
    } else if (tag == 'o' || tag == 'A' || prefix) {
      add_live(count);
    } else if (tag == '$') {
      x_ = 0;
      y_ += count;
    } else if (tag == '!') {
      finished_ = true;
    } else if (is_state(tag) && has_header_) {
      throw bad_state(tag - 'A' + 1, std::string{tag});
    } else {
      const std::string shown = tag > ' ' && tag <= '~'
                                    ? quote(std::string{tag})
                                    : fmt::format("the byte 0x{:02x}", static_cast<unsigned char>(tag));
      throw reader_.error(fmt::format("{}{} is not part of RLE, which uses b, o, $, ! and counts",
                                      has_header_ ? "" : "not a pattern file: ", shown));
    }
    if (x_ > longest_side || y_ > longest_side) throw too_large();
  }

  void add_live(std::int64_t count) {
    if (x_ + count > longest_side) throw too_large();
    auto& runs = pattern_.runs;
    if (!runs.empty() && runs.back().y == y_ && runs.back().x + runs.back().length == x_) {
      runs.back().length += static_cast<int>(count);
    } else {
      runs.push_back({static_cast<int>(x_), static_cast<int>(y_), static_cast<int>(count)});
      if (runs.size() % runs_between_memory_checks == 0 &&
          free_host_bytes() < 2.0 * runs_between_memory_checks * sizeof(CellRun)) {
        throw MachineError(reader_.place() + ": the pattern does not fit in the free memory");
      }
    }
    left_ = std::min(left_, x_);
    x_ += count;
    right_ = std::max(right_, x_);
  }

  [[nodiscard]] BadInput too_large() const {
    return reader_.error(fmt::format("the pattern passes the limit of {} cells a side", format_count(longest_side)));
  }

  [[nodiscard]] BadInput bad_state(int state, const std::string& letters) const {
    // If the rule has such states, it is the rule that we lack.
    try {
      if (!pattern_.rule.empty()) parse_rule(pattern_.rule);
    } catch (const BadInput& error) {
      return BadInput{fmt::format("{}: {}", pattern_.rule_source, error.what())};
    }
    return reader_.error(fmt::format("state {} ({}) in a rule with 2 states; cells are b or o", state, letters));
  }

  TextReader& reader_;
  Pattern pattern_;
  bool has_header_ = false;
  bool has_rows_ = false;
  bool finished_ = false;
  std::size_t comment_bytes_ = 0;
  std::int64_t count_ = 0;
  std::int64_t x_ = 0;
  std::int64_t y_ = 0;
  std::int64_t left_ = longest_side;
  std::int64_t right_ = 0;
};

}  // namespace

Pattern read_rle(TextReader& reader) { return RleParser(reader).parse(); }

}  // namespace warpscope::life
