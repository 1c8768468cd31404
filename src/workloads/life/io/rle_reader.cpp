#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/text.hpp"
#include "engine/model/open_fields.hpp"
#include "workloads/life/io/pattern_builder.hpp"
#include "workloads/life/io/readers.hpp"
#include "workloads/life/io/rle_rows.hpp"
#include "workloads/life/rules/board_text.hpp"
#include "workloads/life/rules/rule_text.hpp"

namespace warpscope::life {
namespace {

class RleParser {
 public:
  explicit RleParser(PatternText& text) : text_(text), builder_(text) {}

  Pattern parse() && {
    while (!finished_ && text_.skip_to_text()) {
      const int character = text_.peek();
      if (character == '#') {
        read_comment();
      } else if ((character == 'x' || character == 'X') && !has_header_ && !has_rows_) {
        read_header();
      } else {
        read_cells();
      }
    }
    if (!has_header_ && !has_rows_) throw text_.error("not a pattern file: it has no cells and no header");
    if (!builder_.pattern.rule.empty() && !is_spelled_out(builder_.pattern.rule)) read_rule_table();
    return std::move(builder_).finish();
  }

 private:
  // A rule's file may follow the cells, after any other text.
  void read_rule_table() {
    while (text_.skip_to_text()) {
      if (const std::string line = text_.rest_of_line(); line.starts_with("@RULE")) {
        builder_.add_rule_line(line);
        break;
      }
    }
    for (text_.get(); text_.peek() != TextReader::end_of_file; text_.get())
      builder_.add_rule_line(text_.rest_of_line());
  }

  void read_comment() {
    const std::string line(trim(text_.rest_of_line()));
    if (line.starts_with("#CXRLE")) {
      // As in Golly, this line has an effect only at the very top of the file.
      if (builder_.pattern.comments.empty() && !has_header_ && !has_rows_) read_place(line);
    } else if (line.starts_with("#r")) {
      builder_.set_rule(line.substr(2));
    } else {
      builder_.add_comment_line(line);
    }
  }

  void read_place(const std::string& line) {
    // There may be spaces round the "=" and "," in a field such as "Pos=3,4".
    std::string spaced = lower_case(line);
    std::ranges::replace_if(spaced, [](char letter) { return letter == '=' || letter == ','; }, ' ');
    std::istringstream words(spaced);
    const auto number = [&](std::string_view key, std::int64_t lowest) {
      std::string word;
      words >> word;
      const auto value = parse_integer(word);
      if (value && *value >= lowest && *value <= furthest) return *value;
      throw text_.error(fmt::format("{} cannot be {}: give a whole number from {} to 2×10^18", key, quote(word),
                                    lowest == 0 ? "0" : "-2×10^18"));
    };
    for (std::string key; words >> key;) {
      if (key == "gen") builder_.pattern.generation = number("Gen", 0);
      if (key == "pos") builder_.pattern.position = Point{number("Pos", -furthest), number("Pos", -furthest)};
    }
  }

  // "x = 3, y = 3, rule = B3/S23:T64,48". The rule may hold commas itself. Other fields are skipped.
  void read_header() {
    const std::string line = text_.rest_of_line();
    const auto malformed = [&] {
      return text_.error(
          fmt::format("not an RLE header: {}; it should look like 'x = 3, y = 3, rule = B3/S23'", quote(trim(line))));
    };
    for (std::string_view rest = line; !trim(rest).empty();) {
      const auto equals = rest.find('=');
      if (equals == std::string_view::npos) throw malformed();
      const std::string key = lower_case(trim(rest.substr(0, equals)));
      rest.remove_prefix(equals + 1);
      const std::size_t comma = rest.find(',');
      const std::size_t next_equals = rest.find('=', comma);
      const std::size_t end_of_rule =
          next_equals == std::string_view::npos ? next_equals : rest.rfind(',', next_equals);
      const std::string_view value = rest.substr(0, key == "rule" ? end_of_rule : comma);
      rest.remove_prefix(std::min(value.size() + 1, rest.size()));
      if (key == "rule") builder_.set_rule(value);
      if (key != "x" && key != "y") continue;
      const auto side = parse_integer(value);
      if (!side || *side < 0) throw malformed();
      (key == "x" ? builder_.pattern.declared_size.width : builder_.pattern.declared_size.height) = *side;
    }
    has_header_ = true;
  }

  // Reads one line of cells. A count may continue on the next line.
  void read_cells() {
    while (!finished_ && text_.peek() != '\n' && text_.peek() != TextReader::end_of_file) {
      const int character = text_.get();
      if (character >= '0' && character <= '9') {
        count_ = count_ * 10 + (character - '0');
        builder_.require_within_limit(count_);
      } else if (is_blank(character)) {
        // As in Golly, a blank cancels a count. A blank that a text editor left at the end of a line does not.
        while (is_blank(text_.peek())) text_.get();
        if (text_.peek() != '\n') count_ = 0;
      } else {
        read_tag(static_cast<char>(character), std::max<std::int64_t>(count_, 1));
        count_ = 0;
        if (character == '$') read_plain_rows();
      }
    }
  }

  // Takes rows in bulk, until some text needs the rest of this parser.
  void read_plain_rows() {
    constexpr std::size_t batch_bytes = 1 << 22;
    while (text_.offset() >= bulk_from_) {
      const std::string_view batch = text_.ahead(batch_bytes);
      std::vector<RleRows> parts = parse_rle_rows(batch, has_header_ ? builder_.pattern.highest_state : 1);
      const std::size_t batch_end = text_.offset() + batch.size();
      if (parts.empty()) bulk_from_ = batch_end + 1;
      for (RleRows& part : parts) {
        if (!part.is_plain || next_.y + part.rows > longest_side) {
          bulk_from_ = batch_end + 1;
          return;
        }
        part.runs.shift(0, static_cast<int>(next_.y));
        builder_.add_rows(std::move(part.runs), shifted(part.box, next_));
        next_.y += part.rows;
        text_.skip(part.text.size(), part.lines);
      }
    }
  }

  void read_tag(char tag, std::int64_t count) {
    const auto is_state = [](int letter) { return letter >= 'A' && letter <= 'X'; };
    const bool prefix = tag >= 'p' && tag <= 'y';
    has_rows_ = true;
    if (prefix && is_state(text_.peek())) {
      const auto letter = static_cast<char>(text_.get());
      add(count, 24 * (tag - 'p' + 1) + letter - 'A' + 1);
    } else if (tag == 'b' || tag == '.') {
      next_.x += count;
    } else if (tag == 'o' || tag == 'A' || prefix) {
      add(count, 1);
    } else if (tag == '$') {
      next_ = {0, next_.y + count};
    } else if (tag == '!') {
      finished_ = true;
    } else if (tag == 'z' && has_header_) {
      // Mark Niemiec's collection marks some dead cells so, and Golly skips them.
    } else if (is_state(tag) && has_header_) {
      add(count, tag - 'A' + 1);
    } else {
      throw text_.error(fmt::format("{}{} is not part of RLE, which uses b, o, $, ! and counts",
                                    has_header_ ? "" : "not a pattern file: ", show_character(tag)));
    }
    builder_.require_within_limit(std::max(next_.x, next_.y));
  }

  void add(std::int64_t count, int state) {
    builder_.add(next_, count, state);
    next_.x += count;
  }

  PatternText& text_;
  PatternBuilder builder_;
  bool has_header_ = false;
  bool has_rows_ = false;
  bool finished_ = false;
  std::int64_t count_ = 0;
  Point next_;
  std::size_t bulk_from_ = 0;  // the offset in the text before which rows are read one character at a time
};

}  // namespace

Pattern read_rle(PatternText& text) { return RleParser(text).parse(); }

}  // namespace warpscope::life
