#include "workloads/genes/io/courses_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <unordered_map>
#include <utility>

#include "core/files/csv.hpp"
#include "core/files/table_reader.hpp"
#include "core/text.hpp"
#include "workloads/genes/io/experiments.hpp"

namespace warpscope::genes {
namespace {

constexpr std::size_t most_measurements = 1'000'000;
constexpr double largest_number = 1e9;

// The genes that a heading may name.
struct Match {
  int exact = -1;
  std::vector<int> alike;  // genes whose names differ from it only in letter case, and that no heading names exactly
};

std::vector<Match> match_genes(const std::vector<std::string_view>& headings, const Network& network) {
  std::unordered_map<std::string_view, int> exact;
  std::unordered_map<std::string, std::vector<int>> alike;
  for (const std::string_view heading : headings) {
    exact[heading] = -1;
    alike[lower_case(heading)] = {};
  }
  for (int gene = 0; gene < network.genes(); ++gene) {
    if (const auto same = exact.find(network.names[gene]); same != exact.end()) {
      same->second = gene;
    } else if (const auto similar = alike.find(lower_case(network.names[gene])); similar != alike.end()) {
      similar->second.push_back(gene);
    }
  }
  std::vector<Match> matches;
  matches.reserve(headings.size());
  for (const std::string_view heading : headings)
    matches.push_back({exact[heading], exact[heading] < 0 ? alike[lower_case(heading)] : std::vector<int>{}});
  return matches;
}

// Returns the gene that each heading names, or -1 if there is none.
//
// A first letter's case can tell genes apart: in the fly, Dl is Delta and dl is dorsal. So such a difference counts as
// another spelling only if the whole header is spelt differently from the network.
std::vector<int> genes_named(const std::vector<std::string_view>& headings, const Network& network,
                             const TableReader& table, std::vector<std::string>& warnings) {
  const std::vector<Match> matches = match_genes(headings, network);
  const bool respelt = std::ranges::none_of(matches, [](const Match& each) { return each.exact >= 0; }) &&
                       std::ranges::count_if(matches, [](const Match& each) { return !each.alike.empty(); }) > 1;
  std::vector<int> genes;
  for (bool warned = false; const auto& [exact, alike] : matches) {
    const std::string_view heading = headings[genes.size()];
    genes.push_back(alike.empty() ? exact : alike.front());
    if (alike.empty()) continue;
    const std::string& name = network.names[alike.front()];
    if (alike.size() > 1) {
      throw table.error(fmt::format("the column {} may be the gene {} or {}; spell it as the network does",
                                    quote(heading), quote(name), quote(network.names[alike.back()])));
    }
    if (!respelt && heading.substr(1) == std::string_view(name).substr(1)) {
      throw table.error(fmt::format(
          "the column {0} may be another gene than the network's {1}; rename it {1} if they are one, or else delete it",
          quote(heading), quote(name)));
    }
    if (!std::exchange(warned, true)) {
      warnings.push_back(
          fmt::format("{}: the column {} is taken as the gene {}", table.name(), quote(heading), quote(name)));
    }
  }
  return genes;
}

struct Columns {
  std::size_t time = 0;
  std::optional<std::size_t> run;
  std::vector<int> genes;  // the gene that each column holds, or -1
};

Columns columns_of(const TableReader& table, const Network& network, std::vector<std::string>& warnings) {
  const Cells& header = table.header();
  const auto time = find_column(header, {"time"});
  if (!time) throw table.error("time courses need a header: `time` and then the genes, with `run` first if you like");
  std::optional<std::size_t> run = find_column(header, {"run", "experiment"});
  // A column named "run" that comes after the time column is taken as a gene, if the network has a gene of that name.
  if (run && *run > *time && std::ranges::count(network.names, lower_case(header[*run]), lower_case) > 0) run.reset();

  std::vector<std::string_view> headings(header.size());
  std::ranges::transform(header, headings.begin(), without_apostrophe);
  headings[*time] = headings[run.value_or(*time)] = {};
  const Columns columns{*time, run, genes_named(headings, network, table, warnings)};

  std::vector<bool> taken(network.genes());
  std::vector<std::string> unknown_columns;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (column == time || column == run) continue;
    const int gene = columns.genes[column];
    if (gene < 0) unknown_columns.push_back(header[column]);
    if (gene >= 0 && taken[gene])
      throw table.error(fmt::format("{} has two columns; give a replicate rows of its own", quote(header[column])));
    if (gene >= 0) taken[gene] = true;
  }
  if (std::ranges::max(columns.genes) < 0) {
    throw table.error(fmt::format("no column is a gene of the network; name them as it does, such as {}",
                                  quote(network.names.front())));
  }
  if (!unknown_columns.empty()) {
    warnings.push_back(
        fmt::format("{}: the column {}{} is not a gene of the network, and is not used", table.name(),
                    quote(unknown_columns.front()),
                    unknown_columns.size() > 1 ? fmt::format(", like {} more,", unknown_columns.size() - 1) : ""));
  }
  return columns;
}

// The values of the `run` column, in the order of their first appearance.
class RunLabels {
 public:
  int number_of(const std::string& label, const TableReader& table) {
    const auto [entry, is_new] = numbers_.try_emplace(plain_form(label), static_cast<int>(labels_.size()));
    if (is_new) labels_.push_back(label);
    if (labels_[entry->second] == label) return entry->second;
    throw table.error(
        fmt::format("the runs {} and {} look alike; spell them the same if they are one, or else rename one",
                    quote(labels_[entry->second]), quote(label)));
  }

  [[nodiscard]] const std::vector<std::string>& all() const { return labels_; }

 private:
  // Leaves out letter case, and the spaces, hyphens and underscores that join a letter to what follows it.
  static std::string plain_form(const std::string& label) {
    std::string plain;
    std::string gap;
    for (const char letter : lower_case(label)) {
      if (letter == ' ' || letter == '-' || letter == '_') {
        gap += letter;
        continue;
      }
      if (plain.empty() || std::isalpha(static_cast<unsigned char>(plain.back())) == 0) plain += gap;
      plain += letter;
      gap.clear();
    }
    return plain + gap;
  }

  std::map<std::string, int> numbers_;
  std::vector<std::string> labels_;
};

bool is_missing(std::string_view cell) {
  const std::string word = lower_case(cell);
  return word.empty() || word == "na" || word == "nan" || word == "n/a" || word == "#n/a";
}

double bounded_number(const TableReader& table, std::size_t column) {
  const double number = table.number(column);
  if (std::abs(number) <= largest_number) return number;
  throw table.error(fmt::format("{} is beyond the limit of 10^9; use larger units", quote(table.cell(column))));
}

// Adds the present row's measurements to `courses`, and returns their genes. `genes` has the gene of each column.
std::vector<int> read_levels(const TableReader& table, const std::vector<int>& genes, Courses& courses) {
  std::vector<int> measured;
  for (std::size_t column = 0; column < table.cells().size(); ++column) {
    if (genes[column] < 0 || is_missing(table.cell(column))) continue;
    courses.observations.push_back({0, 0, genes[column], bounded_number(table, column)});
    measured.push_back(genes[column]);
  }
  if (courses.observations.size() > most_measurements)
    throw table.error("there are more measurements than the limit of 1,000,000");
  return measured;
}

// Fills courses.times with the distinct times, each counted from its experiment's start, and gives each observation its
// index among them. `times` has each observation's time as the file gave it.
void number_time_points(Courses& courses, std::vector<double> times) {
  std::vector<double> starts(courses.experiments.size(), largest_number);
  for (std::size_t i = 0; const Observation& each : courses.observations)
    starts[each.experiment] = std::min(starts[each.experiment], times[i++]);
  for (std::size_t i = 0; const Observation& each : courses.observations) times[i++] -= starts[each.experiment];

  courses.times = times;
  std::ranges::sort(courses.times);
  courses.times.erase(std::ranges::unique(courses.times).begin(), courses.times.end());
  for (std::size_t i = 0; Observation& each : courses.observations)
    each.time_point = static_cast<int>(std::ranges::lower_bound(courses.times, times[i++]) - courses.times.begin());
}

}  // namespace

Courses read_courses(TextReader text, const Network& network) {
  TableReader table(std::move(text),
                    [](const Cells& cells) { return cells.size() > 1 && find_column(cells, {"time"}); });
  Courses courses;
  const auto [time, run_column, genes] = columns_of(table, network, courses.warnings);
  RunLabels labels;
  std::vector<CourseRow> rows;
  std::string run = "1";
  for (int block = 0; table.next();) {
    // Files that were joined end to end repeat their header.
    const bool is_header = table.cells() == table.header();
    if (table.follows_blank() || is_header) ++block;
    if (is_header) continue;
    if (table.cells().size() > genes.size())
      throw table.error("this row has more cells than the header; name every column, and use decimal points");
    // A spreadsheet may name a run on its first row only.
    if (run_column && !table.cell(*run_column).empty()) run = without_apostrophe(table.cell(*run_column));
    CourseRow row{table.line(), 0, block, bounded_number(table, time), read_levels(table, genes, courses)};
    if (row.genes.empty()) continue;
    if (run_column) row.label = labels.number_of(run, table);
    rows.push_back(std::move(row));
  }

  Experiments experiments = part_experiments(rows, labels.all(), table.name());
  courses.experiments = std::move(experiments.names);
  std::vector<double> times;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t cell = 0; cell < rows[row].genes.size(); ++cell) {
      courses.observations[times.size()].experiment = experiments.of_row[row];
      times.push_back(rows[row].time);
    }
  }
  number_time_points(courses, std::move(times));
  if (courses.times.size() < 2)
    throw BadInput(table.name() + ": no run has measurements at two times, so there is nothing to fit; add rows");
  return courses;
}

}  // namespace warpscope::genes
