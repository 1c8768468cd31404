#include "workloads/genes/io/edge_columns.hpp"

#include <algorithm>
#include <cctype>
#include <string>
#include <utility>
#include <vector>

#include "core/text.hpp"

namespace warpscope::genes {
namespace {

// A column's heading, as words in lower case: "targetGene (HGNC)" has "target" and "gene".
class Heading {
 public:
  explicit Heading(std::string_view text) {
    for (unsigned char before = ' '; const unsigned char letter : text.substr(0, text.find_first_of("(["))) {
      if (std::isalnum(letter) != 0) {
        if (std::isalnum(before) == 0 || (std::islower(before) != 0 && std::isupper(letter) != 0))
          words_.emplace_back();
        words_.back() += joined_.emplace_back(static_cast<char>(std::tolower(letter)));
      }
      before = letter;
    }
  }

  // In both of these, `names` has a space on each side of every name.
  [[nodiscard]] bool is(std::string_view names) const { return is_listed(names, {joined_.data(), joined_.size()}); }
  [[nodiscard]] bool has(std::string_view names) const {
    return is(names) || std::ranges::any_of(words_, [&](const std::string& word) { return is_listed(names, word); });
  }

 private:
  std::vector<std::string> words_;
  std::vector<char> joined_;
};

constexpr std::string_view source_words =
    " source sources src from regulator regulators regulating tf tfs transcriptionfactor factor repressor inhibitor"
    " activator inducer effector upstream parent gene1 node1 genea ";
constexpr std::string_view target_words =
    " target targets tgt tg to regulated regulatee repressed inhibited activated induced downstream child destination"
    " dest dst gene2 node2 geneb ";
constexpr std::string_view type_words = " type sign interaction effect mode mor regulation relation relationship ";
constexpr std::string_view weight_words = " weight weights k strength coefficient coef ";

enum class Meaning { none, source, target, type, weight };

// "Target TF" is a target, and "Interaction strength" a weight. "Source type" says something about a gene.
Meaning meaning_of(const Heading& heading) {
  const bool of_gene = heading.has(source_words) || heading.has(target_words);
  if (heading.has(weight_words)) return of_gene ? Meaning::none : Meaning::weight;
  if (heading.has(type_words)) return of_gene ? Meaning::none : Meaning::type;
  if (heading.has(target_words)) return Meaning::target;
  return of_gene ? Meaning::source : Meaning::none;
}

// Prefers a heading that is just one of `words`, so that "Regulator" wins over "Data source".
std::optional<std::size_t> column_meaning(const std::vector<Heading>& headings, Meaning meaning,
                                          std::string_view words) {
  std::optional<std::size_t> found;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    if (meaning_of(headings[column]) != meaning) continue;
    if (headings[column].is(words)) return column;
    if (!found) found = column;
  }
  return found;
}

// Leaves out columns with no heading, such as the index that pandas and R write, unless the genes must be in them.
std::vector<std::size_t> columns_left(std::span<const std::string_view> headings,
                                      std::initializer_list<std::optional<std::size_t>> taken) {
  std::vector<std::size_t> left;
  for (std::size_t column = 0; column < headings.size(); ++column) {
    if (std::ranges::count(taken, std::optional(column)) == 0) left.push_back(column);
  }
  const auto unnamed = [&](std::size_t column) { return headings[column].empty(); };
  if (!std::ranges::all_of(left, unnamed)) std::erase_if(left, unnamed);
  return left;
}

}  // namespace

std::optional<EdgeColumns> columns_named_by(std::span<const std::string_view> headings) {
  const std::vector<Heading> all(headings.begin(), headings.end());
  std::optional<std::size_t> source = column_meaning(all, Meaning::source, source_words);
  std::optional<std::size_t> target = column_meaning(all, Meaning::target, target_words);
  EdgeColumns columns{.type = column_meaning(all, Meaning::type, type_words),
                      .weight = column_meaning(all, Meaning::weight, weight_words),
                      .count = std::max<std::size_t>(all.size(), 4),
                      .genes_named = (source ? 1 : 0) + (target ? 1 : 0)};
  columns.weight_named = columns.weight.has_value();
  if (!columns.type && source && all[*source].has(" repressor inhibitor ")) columns.implied_type = "-";
  if (!columns.type && source && all[*source].has(" activator inducer ")) columns.implied_type = "+";
  if (!columns.type && !columns.weight && columns.implied_type.empty()) return std::nullopt;
  // With no gene's heading to go by, "A, B, down-regulation" is an edge with an unknown type.
  if (columns.genes_named == 0 && (all.size() < 3 || !(all[2].is(type_words) || all[2].is(weight_words))))
    return std::nullopt;

  const std::vector<std::size_t> left = columns_left(headings, {source, target, columns.type, columns.weight});
  if (columns.genes_named == 0 && left.size() > 1) {
    source = left[0];
    target = left[1];
  } else if (columns.genes_named == 1 && !left.empty()) {
    const std::size_t usual = source ? *source + 1 : target.value_or(0) - 1;
    (source ? target : source) = std::ranges::max(
        left, {}, [&](std::size_t column) { return std::pair(all[column].has(" gene "), column == usual); });
  }
  if (!source || !target) return std::nullopt;
  columns.source = *source;
  columns.target = *target;
  if (all.size() == 3 && columns.type) columns.weight = 3;
  return columns;
}

}  // namespace warpscope::genes
