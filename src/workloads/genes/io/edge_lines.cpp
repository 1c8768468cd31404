#include "workloads/genes/io/edge_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/files/csv.hpp"
#include "core/text.hpp"
#include "workloads/genes/io/edge_columns.hpp"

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
    // After three commas, semicolons are those of a list of citations.
    semicolons += letter == ';' && (semicolons > 0 || commas < 3) ? 1 : 0;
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

// TRRUST's fourth column has PubMed IDs, with semicolons between them.
bool is_citations(std::string_view cell) {
  return cell.size() >= 5 && cell.find_first_not_of("0123456789; ") == std::string_view::npos;
}

// Lines of one kind, of which the user is told.
struct NotedLines {
  std::int64_t count = 0;
  std::string first_place;

  void add(const TextReader& text) {
    if (count++ == 0) first_place = text.place();
  }
};

class EdgeLineReader {
 public:
  EdgeLineReader(TextReader& text, EdgeSink& sink) : text_(text), sink_(sink), sif_(has_extension(".sif")) {}

  std::vector<std::string> read() {
    for (; text_.peek() != TextReader::end_of_file; text_.get()) {
      text_.rest_of_line(line_);
      read_line_or_title();
    }
    if (!fault_above_.empty()) throw BadInput(fault_above_);
    if (!has_genes_)
      throw BadInput(text_.name() + ": the file has no genes; give a line of source, target and type for each edge");
    warn_of_lines();
    return warnings_;
  }

 private:
  [[nodiscard]] bool has_extension(const std::string& extension) const {
    const std::string name = lower_case(text_.name());
    return name.ends_with(extension) || name.ends_with(extension + ".gz");
  }

  // Up to ten bad lines at the top are taken as titles if a header follows them. Otherwise the first is reported.
  void read_line_or_title() {
    constexpr int most_titles = 10;
    try {
      read_line();
    } catch (const BadInput& fault) {
      if (fault_above_.empty()) fault_above_ = fault.what();
      if (!header_.empty() || ++titles_ > most_titles) throw BadInput(fault_above_);
    }
    if (!fault_above_.empty() && has_genes_) throw BadInput(fault_above_);
  }

  void read_line() {
    if (line_.find('\0') != std::string::npos)
      throw text_.error("this is UTF-16 or binary, not plain text; save it as UTF-8");
    if (trim(line_).starts_with('#')) {
      if (!has_genes_ && header_.empty()) note_comment();
      return;
    }
    separator_ = separator_of(line_);
    const bool quotes_close = split(line_, separator_, cells_);
    if (cells_.empty()) return;
    if (!quotes_close) throw text_.error("a quotation mark does not close; close it, or delete it");

    // A line with a type is an edge, even if its genes are called "to" and "mode".
    std::optional<Type> type = type_of_line();
    if ((!type || !columns_.implied_type.empty()) && took_header(cells_)) return;
    if (const auto comment = std::exchange(comment_, {}); comment.size() == cells_.size()) {
      if (took_header({comment.begin(), comment.end()})) type = type_of_line();
    }
    if (sif_) {
      read_targets(type);
    } else {
      read_edge(type);
    }
  }

  // NumPy writes a header as a comment. It is told from prose by naming both genes, and by being as wide as the edges.
  void note_comment() {
    line_.erase(0, line_.find_first_not_of("# \t"));
    split(line_, separator_of(line_), cells_);
    if (columns_named_by(cells_).value_or(EdgeColumns{}).genes_named == 2)
      comment_.assign(cells_.begin(), cells_.end());
  }

  // Below the first edge, only a sure header counts. Any other line is an edge with a fault, and must not be dropped.
  bool took_header(const std::vector<std::string_view>& headings) {
    if (std::ranges::equal(headings, header_)) return true;
    if (has_genes_ && !columns_.implied_type.empty()) return false;
    const std::optional<EdgeColumns> columns = columns_named_by(headings);
    if (!columns || (columns->genes_named < 2 && (has_genes_ || (sif_ && headings.size() < 3)))) return false;
    columns_ = *columns;
    header_.assign(headings.begin(), headings.end());
    sif_ = sif_ && columns_.source == 0 && columns_.type == 1;
    fault_above_.clear();
    if (!has_genes_) warnings_.clear();
    warn_of_header();
    return true;
  }

  void warn_of_header() {
    if (columns_.genes_named == 0) {
      warnings_.push_back(fmt::format("{}: {} is taken as the source and {} as the target; name them Source and Target",
                                      text_.place(), quote(header_[columns_.source]), quote(header_[columns_.target])));
    }
    for (std::size_t i = 0; i < header_.size(); ++i) {
      const bool used = i == columns_.source || i == columns_.target || i == columns_.type || i == columns_.weight;
      if (used || header_[i].empty()) continue;
      warnings_.push_back(
          fmt::format("{}: the column {} is not used, nor any other but Source, Target, Type and Weight", text_.place(),
                      quote(header_[i])));
      return;
    }
  }

  void warn_of_lines() {
    const auto warn_of_dropped = [&](const NotedLines& lines, std::string_view reason) {
      if (lines.count == 0) return;
      warnings_.push_back(fmt::format("{}: {} of {} lines {} dropped, {}", lines.first_place, format_count(lines.count),
                                      format_count(edge_lines_), lines.count == 1 ? "is" : "are", reason));
    };
    warn_of_dropped(unsigned_, "for an unknown sign");
    // A DREAM gold standard lists every pair of genes, and marks those that have no edge with 0.
    const bool gold_standard = header_.empty() && !inhibits_ && has_extension(".tsv");
    if (!gold_standard)
      warn_of_dropped(zeros_,
                      columns_.type ? "since type 0 is no edge; 1 activates and 2 inhibits" : "for a weight of 0");
    if (signed_weights() && !inhibits_)
      warnings_.push_back(text_.name() + ": there is no Type column and no negative weight, so every edge activates");
    if (columns_.weight_named && !has_weights_ && zeros_.count + unsigned_.count < edge_lines_)
      warnings_.push_back(text_.name() + ": the column of weights is empty, so the edges have none");
  }

  void read_edge(std::optional<Type> type) {
    if (cells_.size() <= std::max({columns_.source, columns_.target, type_column().value_or(0)})) {
      const bool no_type = cells_.size() <= type_column();
      const char* const sign = signed_weights() ? "the weight" : "the type";
      throw text_.error(fmt::format("{} is missing after {}; give source, target and type, or put # before the line",
                                    no_type ? sign : "a gene", quote(cells_.back())));
    }
    if (cells_.size() > columns_.count) {
      throw text_.error(
          fmt::format("there are {} columns; give source, target, type and at most a weight, with tabs "
                      "between them if a name has a space",
                      cells_.size()));
    }
    if (!type) throw unknown_type();
    if (header_.empty()) require_one_coding();
    const float weight = weight_of_line(*type);
    const int source = gene(cells_[columns_.source]);
    const int target = gene(cells_[columns_.target]);
    // write_network() names a gene that has no edge in this way.
    const bool only_names = source == target && (header_.empty() || (columns_.weight_named && weight < 0));
    if (!only_names || type->activates || type->inhibits || type->sign_unknown) add(source, target, *type, weight);
  }

  // Where -1 inhibits, 2 may be a weight that activates.
  void require_one_coding() {
    has_minus_one_ |= cells_[2] == "-1";
    has_two_ |= cells_[2] == "2";
    if (has_minus_one_ && has_two_) {
      throw text_.error(
          "the third column has both -1 and 2, so it may hold types or weights; put the header Source Target Type, or "
          "Source Target Weight, above it");
    }
  }

  void read_targets(std::optional<Type> type) {
    if (cells_.size() == 2) throw text_.error("the target is missing; give source, type and one or more targets");
    if (cells_.size() > 2 && !type) throw unknown_type();
    const int source = gene(cells_[0]);
    for (std::size_t column = 2; type && column < cells_.size(); ++column)
      add(source, gene(cells_[column]), *type, Network::no_weight);
  }

  [[nodiscard]] bool signed_weights() const { return !columns_.type && columns_.implied_type.empty(); }

  // The column that gives an edge's sign. There is none if the header gives it.
  [[nodiscard]] std::optional<std::size_t> type_column() const {
    if (sif_) return 1;
    return signed_weights() ? columns_.weight : columns_.type;
  }

  [[nodiscard]] std::string_view cell(std::optional<std::size_t> column) const {
    return column && *column < cells_.size() ? cells_[*column] : std::string_view();
  }

  [[nodiscard]] std::optional<Type> type_of_line() const {
    if (!signed_weights()) return type_in(type_column() ? cell(type_column()) : columns_.implied_type);
    const std::optional<double> weight = number_in(cell(columns_.weight));
    if (!weight) return std::nullopt;
    return Type{.activates = *weight > 0, .inhibits = *weight < 0};
  }

  [[nodiscard]] BadInput unknown_type() const {
    const std::string_view text = cell(type_column());
    if (signed_weights())
      return text_.error(fmt::format("the weight {} is not a number; give one, negative to inhibit", quote(text)));
    return text_.error(
        fmt::format("the type {} is unknown; give 1, + or activates, or else 2, - or inhibits{}", quote(text),
                    number_in(text) && !sif_ ? ". Signed weights need the header Source Target Weight" : ""));
  }

  [[nodiscard]] std::optional<double> number_in(std::string_view text) const {
    constexpr std::string_view minus_sign = "−";
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    const bool decimal_comma = separator_ == ';';
    if (!decimal_comma && !text.starts_with(minus_sign)) return parse_real(text);
    std::string plain(text);
    if (decimal_comma) std::ranges::replace(plain, ',', '.');
    if (plain.starts_with(minus_sign)) plain.replace(0, minus_sign.size(), "-");
    return parse_real(plain);
  }

  [[nodiscard]] std::optional<Type> type_in(std::string_view text) const {
    if (text == "1" || text == "+") return Type{.activates = true};
    if (text == "2" || text == "-") return Type{.inhibits = true};
    if (text == "+-") return Type{.activates = true, .inhibits = true};
    if (const std::optional<double> number = number_in(text)) return type_numbered(*number);
    if (is_one_of(text, {"activates", "activation"})) return Type{.activates = true};
    if (is_one_of(text, {"−", "inhibits", "inhibition", "represses", "repression"})) return Type{.inhibits = true};
    if (is_one_of(text, {"?", "unknown"})) return Type{.sign_unknown = true};
    return std::nullopt;
  }

  float weight_of_line(Type type) {
    const std::string_view text = cell(columns_.weight);
    if (text.empty()) return Network::no_weight;
    if (!columns_.weight_named && !has_weights_ && is_citations(text) &&
        is_one_of(cell(type_column()), {"activation", "repression", "unknown"})) {
      warnings_.push_back(text_.place() + ": the fourth column is taken as TRRUST's PubMed IDs, and not as weights");
      columns_.weight.reset();
      return Network::no_weight;
    }
    has_weights_ = true;
    const std::optional<double> weight = number_in(text);
    if (!weight || std::abs(*weight) > heaviest_weight) {
      throw text_.error(
          fmt::format("the weight cannot be {}: give a number, such as 2.5, of at most 1,000,000", quote(text)));
    }
    if (*weight < 0 && type.activates)
      throw text_.error(
          fmt::format("the weight cannot be {} where the type activates; correct one of them", quote(text)));
    return static_cast<float>(std::abs(*weight));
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
    ++edge_lines_;
    inhibits_ |= type.inhibits;
    if (!type.activates && !type.inhibits) (type.sign_unknown ? unsigned_ : zeros_).add(text_);
    if (type.other_mechanism && !std::exchange(warned_of_mechanism_, true))
      warnings_.push_back(text_.place() + ": types 3 to 6 act by other mechanisms, and only their sign is used");
  }

  TextReader& text_;
  EdgeSink& sink_;
  bool sif_;
  std::string line_;
  char separator_ = ' ';
  std::vector<std::string_view> cells_;

  EdgeColumns columns_;
  std::vector<std::string> header_;
  std::vector<std::string> comment_;  // one that may be the header
  int titles_ = 0;
  std::string fault_above_;

  // What the lines so far have held.
  bool has_genes_ = false;
  bool has_weights_ = false;
  bool inhibits_ = false;
  bool has_minus_one_ = false;
  bool has_two_ = false;
  std::int64_t edge_lines_ = 0;
  NotedLines unsigned_;
  NotedLines zeros_;

  std::vector<std::string> warnings_;
  bool warned_of_mechanism_ = false;
};

}  // namespace

std::vector<std::string> read_edge_lines(TextReader& text, EdgeSink& sink) { return EdgeLineReader(text, sink).read(); }

}  // namespace warpscope::genes
