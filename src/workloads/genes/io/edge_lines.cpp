#include "workloads/genes/io/edge_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/files/csv.hpp"
#include "core/files/table_reader.hpp"
#include "core/text.hpp"

namespace warpscope::genes {
namespace {

constexpr std::size_t longest_name = 256;

// The separator is chosen for each line, since some real files have a header with tabs above rows with spaces.
char separator_of(std::string_view line) {
  const std::string_view before_quotes = trim(line.substr(0, line.find('"')));
  if (before_quotes.find('\t') != std::string_view::npos) return '\t';
  int tabs = 0;
  int semicolons = 0;
  int commas = 0;
  for (bool quoted = false; const char letter : trim(line)) {
    quoted = quoted != (letter == '"');
    if (quoted) continue;
    tabs += letter == '\t' ? 1 : 0;
    semicolons += letter == ';' ? 1 : 0;
    commas += letter == ',' ? 1 : 0;
  }
  if (tabs > 0) return '\t';
  if (semicolons > 1) return ';';
  if (commas > 0) return ',';
  return line.find('\t') == std::string_view::npos ? ' ' : '\t';
}

// Splits `line` in place, removing its quotes and separators, so the cells point into it. Returns false if a quotation
// mark does not close.
bool split(std::string& line, char separator, std::vector<std::string_view>& cells) {
  char* begin = line.data();
  char* end = begin;
  const auto close_cell = [&] {
    const std::string_view cell = without_apostrophe(trim({begin, end}));
    cells.emplace_back(cell.data(), cell.size());
    begin = end;
  };
  cells.clear();
  bool quoted = false;
  for (char before = 0; const char letter : line) {
    if (letter == '"') {
      if (!quoted && before == '"') *end++ = '"';
      quoted = !quoted;
    } else if (letter != separator || quoted) {
      *end++ = letter;
    } else if (separator != ' ' || end != begin) {
      close_cell();
    }
    before = letter;
  }
  close_cell();
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return !quoted;
}

bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, lower_case(cell)) != words.end();
}

// Where the parts of an edge are in a line.
struct EdgeColumns {
  std::size_t source = 0;
  std::size_t target = 1;
  std::size_t type = 2;
  std::optional<std::size_t> weight = 3;
  std::size_t count = 4;
};

// Returns the columns if the line is a header. A column whose heading is not recognised keeps its usual position.
std::optional<EdgeColumns> columns_named_by(const Cells& cells) {
  const auto source = find_column(cells, {"source", "gene1", "from", "regulator", "tf"});
  const auto target = find_column(cells, {"target", "gene2", "to"});
  const auto type = find_column(cells, {"type", "sign", "interaction", "effect", "mode"});
  if (!type || (type != 2 && !(source && target))) return std::nullopt;
  EdgeColumns columns{.type = *type, .count = std::max<std::size_t>(cells.size(), 4)};
  if (cells.size() > 3) columns.weight = find_column(cells, {"weight", "k"});
  if (source && target) {
    columns.source = *source;
    columns.target = *target;
  }
  return columns;
}

struct Type {
  bool activates = false;
  bool inhibits = false;
  bool sign_unknown = false;
  bool other_mechanism = false;
};

// Decodes a numeric type: RACIPE's 1 to 6, of which the odd ones activate, DREAM's 0 for no edge, or -1 to inhibit.
std::optional<Type> type_numbered(double number) {
  if (number != std::round(number) || number < -1 || number > 6) return std::nullopt;
  const bool activates = std::lround(number) % 2 == 1;
  return Type{.activates = activates, .inhibits = !activates && number != 0, .other_mechanism = number > 2};
}

class EdgeLineReader {
 public:
  EdgeLineReader(TextReader& text, EdgeSink& sink) : text_(text), sink_(sink) {
    const std::string name = lower_case(text_.name());
    sif_ = name.ends_with(".sif") || name.ends_with(".sif.gz");
  }

  std::vector<std::string> read() {
    for (; text_.peek() != TextReader::end_of_file; text_.get()) {
      text_.rest_of_line(line_);
      read_line_or_title();
    }
    if (!fault_above_.empty()) throw BadInput(fault_above_);
    if (!has_genes_)
      throw BadInput(text_.name() + ": the file has no genes; give a line of source, target and type for each edge");
    if (unsigned_edges_ > 0) {
      warnings_.push_back(fmt::format("{}: {} edge{} of unknown sign (?) skipped", first_unsigned_,
                                      format_count(unsigned_edges_), unsigned_edges_ == 1 ? "" : "s"));
    }
    return warnings_;
  }

 private:
  // Up to ten bad lines at the top are taken as titles if a header follows them. Otherwise the first is reported.
  void read_line_or_title() {
    constexpr int most_titles = 10;
    try {
      read_line();
    } catch (const BadInput& fault) {
      if (fault_above_.empty()) fault_above_ = fault.what();
      if (has_header_ || ++titles_ > most_titles) throw BadInput(fault_above_);
    }
    if (!fault_above_.empty() && has_genes_) throw BadInput(fault_above_);
  }

  void read_line() {
    if (line_.find('\0') != std::string::npos)
      throw text_.error("this is UTF-16 or binary, not plain text; save it as UTF-8");
    if (trim(line_).starts_with('#')) return;
    separator_ = separator_of(line_);
    const bool quotes_close = split(line_, separator_, cells_);
    if (cells_.empty()) return;
    if (!quotes_close) throw text_.error("a quotation mark does not close; close it, or delete it");

    // A line with a type is an edge, even if its genes are called "to" and "mode".
    const std::optional<Type> type = type_column() < cells_.size() ? type_in(cells_[type_column()]) : std::nullopt;
    if (!type && took_header()) return;
    if (sif_) {
      read_targets(type);
    } else {
      read_edge(type);
    }
  }

  bool took_header() {
    if (cells_.size() < 3) return false;
    const std::optional<EdgeColumns> columns = columns_named_by(Cells(cells_.begin(), cells_.end()));
    if (!columns) return false;
    columns_ = *columns;
    fault_above_.clear();
    if (!std::exchange(has_header_, true)) warn_of_unused_column();
    return true;
  }

  void warn_of_unused_column() {
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const bool used = i == columns_.source || i == columns_.target || i == columns_.type || i == columns_.weight;
      if (used || cells_[i].empty()) continue;
      warnings_.push_back(
          fmt::format("{}: the column {} is not used, nor any other but Source, Target, Type and Weight", text_.place(),
                      quote(cells_[i])));
      return;
    }
  }

  void read_edge(std::optional<Type> type) {
    if (cells_.size() <= std::max({columns_.source, columns_.target, columns_.type})) {
      const char* missing = cells_.size() <= columns_.type ? "the type" : "a gene";
      throw text_.error(fmt::format("{} is missing after {}; give source, target and type, or put # before the line",
                                    missing, quote(cells_.back())));
    }
    if (cells_.size() > columns_.count) {
      throw text_.error(
          fmt::format("there are {} columns; give source, target, type and at most a weight, with tabs "
                      "between them if a name has a space",
                      cells_.size()));
    }
    if (!type) throw unknown_type();
    const std::size_t weight = columns_.weight.value_or(cells_.size());
    const bool weighted = weight < cells_.size() && !cells_[weight].empty();
    const float given = weighted ? weight_in(cells_[weight]) : Network::no_weight;
    const int source = gene(cells_[columns_.source]);
    add(source, gene(cells_[columns_.target]), *type, given);
  }

  void read_targets(std::optional<Type> type) {
    if (cells_.size() == 2) throw text_.error("the target is missing; give source, type and one or more targets");
    if (cells_.size() > 2 && !type) throw unknown_type();
    const int source = gene(cells_[0]);
    for (std::size_t column = 2; type && column < cells_.size(); ++column)
      add(source, gene(cells_[column]), *type, Network::no_weight);
  }

  [[nodiscard]] std::size_t type_column() const { return sif_ ? 1 : columns_.type; }

  [[nodiscard]] BadInput unknown_type() const {
    return text_.error(fmt::format("the type {} is unknown; give 1, + or activates, or else 2, - or inhibits",
                                   quote(cells_[type_column()])));
  }

  [[nodiscard]] std::optional<double> number_in(std::string_view cell) const {
    if (separator_ != ';') return parse_real(cell);
    std::string with_point(cell);
    std::ranges::replace(with_point, ',', '.');
    return parse_real(with_point);
  }

  [[nodiscard]] std::optional<Type> type_in(std::string_view cell) const {
    if (cell == "1" || cell == "+") return Type{.activates = true};
    if (cell == "2" || cell == "-") return Type{.inhibits = true};
    if (cell == "+-") return Type{.activates = true, .inhibits = true};
    if (cell == "?") return Type{.sign_unknown = true};
    if (const std::optional<double> number = number_in(cell)) return type_numbered(*number);
    if (is_one_of(cell, {"+1", "activates", "activation"})) return Type{.activates = true};
    if (is_one_of(cell, {"−", "inhibits", "inhibition", "represses", "repression"})) return Type{.inhibits = true};
    return std::nullopt;
  }

  [[nodiscard]] float weight_in(std::string_view cell) const {
    const auto weight = number_in(cell);
    if (weight && *weight >= 0 && *weight <= heaviest_weight) return static_cast<float>(*weight);
    throw text_.error(
        fmt::format("the weight cannot be {}: give a number from 0 to 1,000,000, such as 2.5; the type gives the sign",
                    quote(cell)));
  }

  int gene(std::string_view name) {
    if (name.empty()) throw text_.error("a gene's name is empty; fill it in");
    if (name.size() > longest_name) throw text_.error("a gene's name is longer than the limit of 256 bytes");
    has_genes_ = true;
    return sink_.gene(name);
  }

  void add(int source, int target, Type type, float weight) {
    if (type.activates) sink_.add({source, target, false, weight});
    if (type.inhibits) sink_.add({source, target, true, weight});
    if (type.sign_unknown && unsigned_edges_++ == 0) first_unsigned_ = text_.place();
    if (type.other_mechanism && !std::exchange(warned_of_mechanism_, true))
      warnings_.push_back(text_.place() + ": types 3 to 6 act by other mechanisms, and only their sign is used");
  }

  TextReader& text_;
  EdgeSink& sink_;
  bool sif_ = false;
  std::string line_;
  char separator_ = ' ';
  std::vector<std::string_view> cells_;
  EdgeColumns columns_;
  bool has_header_ = false;
  bool has_genes_ = false;
  int titles_ = 0;
  std::string fault_above_;
  std::vector<std::string> warnings_;
  bool warned_of_mechanism_ = false;
  std::int64_t unsigned_edges_ = 0;
  std::string first_unsigned_;
};

}  // namespace

std::vector<std::string> read_edge_lines(TextReader& text, EdgeSink& sink) { return EdgeLineReader(text, sink).read(); }

}  // namespace warpscope::genes
