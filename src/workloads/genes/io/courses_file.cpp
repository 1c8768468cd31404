#include "workloads/genes/io/courses_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/files/csv.hpp"
#include "core/files/table_reader.hpp"
#include "core/text.hpp"

namespace warpscope::genes {
namespace {

constexpr std::size_t most_measurements = 1'000'000;
constexpr double largest_number = 1e9;

// Returns the gene that each column names, or -1 if there is none. If no name matches exactly, it takes the first that
// differs only in letter case.
std::vector<int> genes_named(const Cells& header, const Network& network) {
  std::unordered_map<std::string_view, int> exact;
  std::unordered_map<std::string, int> alike;
  for (const std::string& cell : header) {
    exact[without_apostrophe(cell)] = -1;
    alike[lower_case(without_apostrophe(cell))] = -1;
  }
  for (int gene = network.genes() - 1; gene >= 0; --gene) {
    if (const auto found = exact.find(network.names[gene]); found != exact.end()) found->second = gene;
    if (const auto found = alike.find(lower_case(network.names[gene])); found != alike.end()) found->second = gene;
  }
  std::vector<int> genes;
  for (const std::string& cell : header) {
    const int gene = exact[without_apostrophe(cell)];
    genes.push_back(gene >= 0 ? gene : alike[lower_case(without_apostrophe(cell))]);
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
  Columns columns{*time, find_column(header, {"run"}), std::vector(header.size(), -1)};
  // A column named "run" that comes after the time column is taken as a gene, if the network has a gene of that name.
  if (columns.run > time && genes_named({"run"}, network).front() >= 0) columns.run.reset();

  const std::vector<int> named = genes_named(header, network);
  std::vector<bool> taken(network.genes());
  std::vector<std::string> unknown_columns;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (column == time || column == columns.run) continue;
    const int gene = named[column];
    if (gene < 0) unknown_columns.push_back(header[column]);
    if (gene >= 0 && taken[gene])
      throw table.error(fmt::format("{} has two columns; give a replicate rows of its own", quote(header[column])));
    if (gene >= 0) taken[gene] = true;
    columns.genes[column] = gene;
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

bool is_missing(std::string_view cell) {
  const std::string word = lower_case(cell);
  return word.empty() || word == "na" || word == "nan" || word == "n/a" || word == "#n/a";
}

double bounded_number(const TableReader& table, std::size_t column) {
  const double number = table.number(column);
  if (std::abs(number) <= largest_number) return number;
  throw table.error(fmt::format("{} is beyond the limit of 10^9; use larger units", quote(table.cell(column))));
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
  std::map<std::string, int> experiments;
  std::vector<double> times;
  std::string run = "1";
  while (table.next()) {
    if (table.cells().size() > genes.size())
      throw table.error("this row has more cells than the header; name every column, and use decimal points");
    // A spreadsheet may name a run on its first row only.
    if (run_column && !table.cell(*run_column).empty()) run = without_apostrophe(table.cell(*run_column));
    const double now = bounded_number(table, time);
    for (std::size_t column = 0; column < table.cells().size(); ++column) {
      if (genes[column] < 0 || is_missing(table.cell(column))) continue;
      const auto [entry, is_new] = experiments.try_emplace(run, experiments.size());
      if (is_new) courses.experiments.push_back(run);
      courses.observations.push_back({entry->second, 0, genes[column], bounded_number(table, column)});
      times.push_back(now);
    }
    if (times.size() > most_measurements) throw table.error("there are more measurements than the limit of 1,000,000");
  }
  number_time_points(courses, std::move(times));
  if (courses.times.size() < 2)
    throw BadInput(table.name() + ": no run has measurements at two times, so there is nothing to fit; add rows");
  return courses;
}

}  // namespace warpscope::genes
