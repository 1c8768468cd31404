#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files/text_reader.hpp"

namespace warpscope {

using Cells = std::vector<std::string>;

// Finds the first column that has one of `names`, which must be in lower case. The header's letter case is ignored, and
// so is a unit in brackets, as in "Time (min)".
std::optional<std::size_t> find_column(const Cells& header, std::initializer_list<std::string_view> names);

// Streams a table of numbers as people and spreadsheets save it. Cells are parted by commas, semicolons, tabs or runs
// of spaces, and may be quoted. Blank rows, # comments and titles above the header are skipped. The first
// `rows_examined` rows decide the separator, the decimal mark and the header. A row may be 1 MiB long.
class TableReader {
 public:
  static constexpr std::size_t rows_examined = 200;

  // `is_header` recognises the header row by its column names. That tells the header from a title, and finds a header
  // that is written as a comment. If it accepts no row, the header is the row of words just above the numbers, if there
  // is one.
  explicit TableReader(TextReader text, const std::function<bool(const Cells&)>& is_header = {});

  [[nodiscard]] const Cells& header() const { return header_; }  // empty if there is none
  // The number of the header's columns, including any unnamed ones at its end, which header() leaves out.
  [[nodiscard]] std::size_t header_width() const { return std::max(header_.size(), header_width_); }

  // Moves to the next row below the header. False at the end.
  bool next();

  // Whether a blank line, or a row of empty cells, was skipped just above the present row.
  [[nodiscard]] bool follows_blank() const { return follows_blank_; }

  // The present row's cells, trimmed and without quotes. Empty cells are kept, except at the end of the row.
  [[nodiscard]] const Cells& cells() const { return cells_; }
  // Empty past the row's end.
  [[nodiscard]] std::string_view cell(std::size_t column) const;
  // Throws unless the cell is one finite number. Look at cell() first if it may be empty.
  [[nodiscard]] double number(std::size_t column) const;

  [[nodiscard]] const std::string& name() const { return text_.name(); }
  [[nodiscard]] std::int64_t line() const { return line_; }    // of this row; before next(), of the header
  [[nodiscard]] BadInput error(std::string_view cause) const;  // "name:line: cause"

 private:
  struct Row {
    std::string text;
    std::int64_t line = 0;
    std::string comment_above;
    bool follows_blank = false;
  };

  std::optional<Row> read_row();
  void choose_separator();
  void take_header(const std::function<bool(const Cells&)>& is_header);
  void choose_decimal_mark();

  TextReader text_;
  std::int64_t lines_read_ = 0;
  std::deque<Row> ahead_;
  char separator_ = ',';
  char decimal_mark_ = 0;  // 0 if the rows examined don't tell
  Cells header_;
  std::size_t header_width_ = 0;
  Cells cells_;
  std::int64_t line_ = 1;
  bool follows_blank_ = false;
};

}  // namespace warpscope
