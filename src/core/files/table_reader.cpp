#include "core/files/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/text.hpp"

namespace warpscope {
namespace {

constexpr std::string_view separators = "\t;, ";  // the first wins a tie
constexpr auto nowhere = std::string_view::npos;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Whether the # at `at` starts a comment. A spreadsheet's error values also begin with #, and column names such as
// "Spoke #" contain one.
bool starts_comment(std::string_view line, std::size_t at) {
  constexpr std::array<std::string_view, 6> errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
  const std::string_view rest = line.substr(at);
  if (std::ranges::any_of(errors, [&](std::string_view error) { return rest.starts_with(error); })) return false;
  const std::size_t before = line.substr(0, at).find_last_not_of(" \t");
  return before == nowhere || is_digit(line[before]) || line[before] == '.' || rest.starts_with("# ");
}

struct Scan {
  std::size_t comment = nowhere;
  bool in_quotes = false;
};

Scan scan(std::string_view line) {
  Scan found;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') {
      found.in_quotes =
          !found.in_quotes && (at == 0 || line[at - 1] == '"' || separators.find(line[at - 1]) != nowhere);
    } else if (line[at] == '#' && !found.in_quotes && starts_comment(line, at)) {
      found.comment = at;
      break;
    }
  }
  return found;
}

// Moves what is between the quotes from `rest` to `cell`. A doubled quote stands for one.
void take_quoted(std::string_view& rest, std::string& cell) {
  while (rest.starts_with('"')) {
    const std::size_t end = std::min(rest.find('"', 1), rest.size());
    cell += rest.substr(1, end - 1);
    rest.remove_prefix(std::min(end + 1, rest.size()));
    if (rest.starts_with('"')) cell += '"';
  }
}

void split(std::string_view rest, char separator, Cells& cells) {
  const std::string_view ends = separator == ' ' ? " \t" : std::string_view(&separator, 1);
  const std::string_view padding = separator == '\t' ? " " : " \t";
  cells.clear();
  while (!rest.empty()) {
    rest.remove_prefix(std::min(rest.find_first_not_of(padding), rest.size()));
    std::string cell;
    take_quoted(rest, cell);
    const std::size_t end = std::min(rest.find_first_of(ends), rest.size());
    cell += rest.substr(0, end);
    cells.emplace_back(trim(cell));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

Cells split(std::string_view row, char separator) {
  Cells cells;
  split(row, separator, cells);
  return cells;
}

std::string_view without_sign(std::string_view text) {
  for (const std::string_view sign : {"-", "+", "−"}) {
    if (text.starts_with(sign)) return text.substr(sign.size());
  }
  return text;
}

// Whether `mark` separates the digits into thousands, as in "1,234" or "12,345,678".
bool is_grouped(std::string_view digits, char mark) {
  const std::size_t first = digits.find(mark);
  if (first == 0 || first > 3 || digits.front() == '0' || (digits.size() - first) % 4 != 0) return false;
  for (std::size_t at = 0; at < digits.size(); ++at) {
    const bool mark_here = at >= first && (at - first) % 4 == 0;
    if (mark_here ? digits[at] != mark : !is_digit(digits[at])) return false;
  }
  return true;
}

// NaN and infinity are numbers here, so that their row is not taken for a header.
std::optional<double> parse_with(std::string_view text, char decimal_mark) {
  std::string digits(without_sign(text));
  if (digits.empty() || digits.front() == '-') return std::nullopt;
  const bool negative = digits.size() != text.size() && text.front() != '+';
  const char group_mark = decimal_mark == '.' ? ',' : '.';
  if (const std::size_t last = digits.rfind(group_mark); last != nowhere) {
    const std::string_view whole = std::string_view(digits).substr(0, digits.find(decimal_mark));
    if (last >= whole.size() || !is_grouped(whole, group_mark)) return std::nullopt;
    std::erase(digits, group_mark);
  }
  if (digits.ends_with(',')) return std::nullopt;
  std::ranges::replace(digits, ',', '.');
  double value = 0;
  const char* const end = digits.data() + digits.size();
  const auto [stop, failure] = std::from_chars(digits.data(), end, value);
  if (failure != std::errc{} || stop != end) return std::nullopt;
  return negative ? -value : value;
}

bool is_number(const std::string& cell) { return parse_with(cell, '.') || parse_with(cell, ','); }
bool is_word(const std::string& cell) { return !cell.empty() && !is_number(cell); }

bool is_all_numbers(const Cells& cells) { return cells.size() > 1 && std::ranges::none_of(cells, is_word); }

bool has_letters(std::string_view row) { return row.find_first_not_of("0123456789+-.eE\"\t;, ") != nowhere; }

// Whether a row is a title: it has only words, or is a sentence with a number in it. A row of data with one mistyped
// number is not a title.
bool is_title(std::string_view row, char separator) {
  if (!has_letters(row) && std::ranges::any_of(row, is_digit)) return false;
  const Cells cells = split(row, separator);
  const auto numbers = std::ranges::count_if(cells, is_number);
  if (numbers == 0) return true;
  return separator == ' ' && is_word(cells.front()) && std::ssize(cells) > 2 * numbers;
}

}  // namespace

std::optional<std::size_t> find_column(const Cells& header, std::initializer_list<std::string_view> names) {
  for (std::size_t column = 0; column < header.size(); ++column) {
    const std::string_view cell = header[column];
    const std::string name = lower_case(trim(cell.substr(0, cell.find_first_of("(["))));
    if (std::ranges::find(names, name) != names.end()) return column;
  }
  return std::nullopt;
}

TableReader::TableReader(TextReader text, const std::function<bool(const Cells&)>& is_header) : text_(std::move(text)) {
  while (ahead_.size() < rows_examined) {
    std::optional<Row> row = read_row();
    if (!row) break;
    ahead_.push_back(std::move(*row));
  }
  choose_separator();
  take_header([&](const Cells& cells) { return is_header && is_header(cells); });
  choose_decimal_mark();
}

bool TableReader::next() {
  if (ahead_.empty()) {
    std::optional<Row> row = read_row();
    if (!row) return false;
    ahead_.push_back(std::move(*row));
  }
  split(ahead_.front().text, separator_, cells_);
  line_ = ahead_.front().line;
  follows_blank_ = ahead_.front().follows_blank;
  ahead_.pop_front();
  return true;
}

std::string_view TableReader::cell(std::size_t column) const {
  return column < cells_.size() ? std::string_view(cells_[column]) : std::string_view();
}

double TableReader::number(std::size_t column) const {
  const std::string_view text = cell(column);
  const auto refuse = [&](std::string_view cause) {
    const bool named = column < header_.size() && !header_[column].empty();
    return error(fmt::format("column {} {}", named ? quote(header_[column]) : fmt::to_string(column + 1), cause));
  };
  if (text.empty()) throw refuse("is empty; fill it in, or delete the row");

  std::optional<double> value = parse_with(text, '.');
  if (!value) {
    value = parse_with(text, ',');
  } else if (const std::string_view digits = without_sign(text); is_grouped(digits, ',') || is_grouped(digits, '.')) {
    // "1,234" and "1.234" are numbers under either decimal mark. The first is refused if the table's mark is unknown.
    // The second is refused in a table of decimal commas, where the point may be a typing mistake.
    const bool has_comma = digits.find(',') != nowhere;
    if (decimal_mark_ == (has_comma ? 0 : ',')) {
      throw refuse(
          fmt::format("holds {}, which may be a decimal or a count of thousands; save the numbers with decimal "
                      "points and no thousands separators",
                      quote(text)));
    }
    if (decimal_mark_ == ',') value = parse_with(text, ',');
  }
  if (!value)
    throw refuse(fmt::format("holds {}, which is not a number; mend it, or put # before the row", quote(text)));
  if (!std::isfinite(*value)) {
    throw refuse(
        fmt::format("is {}; put a finite number there, or delete the row", std::isnan(*value) ? "NaN" : "Inf"));
  }
  return *value;
}

BadInput TableReader::error(std::string_view cause) const {
  return BadInput{fmt::format("{}:{}: {}", name(), line_, cause)};
}

std::optional<TableReader::Row> TableReader::read_row() {
  const auto take_line = [&] {
    std::string line = text_.rest_of_line();
    if (line.find('\0') != nowhere)
      throw text_.error("this is UTF-16 or binary, not plain text; save it as CSV in UTF-8");
    text_.get();
    ++lines_read_;
    return line;
  };
  Row row;
  while (text_.peek() != TextReader::end_of_file) {
    row.text = take_line();
    row.line = lines_read_;
    Scan found = scan(row.text);
    for (int lines = 1; found.in_quotes; ++lines) {
      constexpr int most_lines_in_a_cell = 20;
      if (lines == most_lines_in_a_cell || text_.peek() == TextReader::end_of_file) {
        line_ = row.line;
        throw error("a quotation mark opens here and does not close; close it, or delete it");
      }
      row.text += ' ' + take_line();
      found = scan(row.text);
    }
    const std::string_view content = std::string_view(row.text).substr(0, found.comment);
    if (content.find_first_not_of("\t;, \"") != nowhere) {
      row.text.resize(content.size());
      return row;
    }
    if (found.comment != nowhere) row.comment_above = row.text.substr(found.comment + 1);
    row.follows_blank |= found.comment == nowhere;
  }
  return std::nullopt;
}

// Chooses the separator that yields the most numbers, and among equals the fewest words. Rows with letters in the upper
// half are not scored, since they may be titles.
void TableReader::choose_separator() {
  std::optional<std::pair<std::int64_t, std::int64_t>> best;
  for (const char separator : separators) {
    std::pair<std::int64_t, std::int64_t> score;
    for (std::size_t row = 0; row < ahead_.size(); ++row) {
      if (row < ahead_.size() / 2 && has_letters(ahead_[row].text)) continue;
      const Cells cells = split(ahead_[row].text, separator);
      const bool parted = separator == ' ' ? cells.size() > 1 : ahead_[row].text.find(separator) != nowhere;
      if (parted) score.first += std::ranges::count_if(cells, is_number);
      score.second -= parted ? std::ranges::count_if(cells, is_word) : std::ssize(ahead_[row].text);
    }
    if (best && score <= *best) continue;
    best = score;
    separator_ = separator;
  }
}

void TableReader::take_header(const std::function<bool(const Cells&)>& is_header) {
  const auto cells_of = [&](std::size_t row) {
    return row < ahead_.size() ? split(ahead_[row].text, separator_) : Cells{};
  };
  const auto drop_through = [&](std::size_t row) {
    line_ = ahead_[row].line;
    // split() drops empty cells at the end of a row, so a letter is appended to have them counted.
    if (!header_.empty() && separator_ != ' ') header_width_ = split(ahead_[row].text + 'x', separator_).size();
    ahead_.erase(ahead_.begin(), ahead_.begin() + static_cast<std::ptrdiff_t>(row) + 1);
  };

  for (std::size_t row = 0; row < ahead_.size() && !is_all_numbers(cells_of(row)); ++row) {
    if (!is_header(cells_of(row)) || is_header(cells_of(row + 1))) continue;
    header_ = cells_of(row);
    drop_through(row);
    return;
  }

  std::size_t titles = 0;
  while (titles < ahead_.size() && is_title(ahead_[titles].text, separator_)) ++titles;
  const std::size_t columns = cells_of(titles).size();
  if (titles > 0) {
    if (Cells above = cells_of(titles - 1); above.size() > 1 && (separator_ != ' ' || above.size() == columns)) {
      header_ = std::move(above);
    }
    drop_through(titles - 1);
  }
  if (!header_.empty() || ahead_.empty()) return;

  // NumPy's savetxt writes the header as a comment, with whatever separator its caller typed.
  for (const char separator : separators) {
    Cells names = split(ahead_.front().comment_above, separator);
    if (names.size() == columns && is_header(names)) header_ = std::move(names);
  }
}

void TableReader::choose_decimal_mark() {
  bool needs_point = false;
  bool needs_comma = false;
  bool has_point = false;
  for (const Row& row : ahead_) {
    for (const std::string& cell : split(row.text, separator_)) {
      const bool by_point = parse_with(cell, '.').has_value();
      const bool by_comma = parse_with(cell, ',').has_value();
      needs_point |= by_point && !by_comma;
      needs_comma |= by_comma && !by_point;
      has_point |= by_point && cell.find('.') != nowhere;
    }
  }
  if (needs_point != needs_comma) {
    decimal_mark_ = needs_point ? '.' : ',';
  } else if (separator_ == ';' && !has_point) {
    decimal_mark_ = ',';
  }
}

}  // namespace warpscope
