// Rows that are parted by mistake still fit, since each part starts from its own measured levels. Rows that are joined
// by mistake do not. So rows are parted wherever the parts can be experiments, which need two times each.

#include "workloads/genes/io/experiments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/error.hpp"

namespace warpscope::genes {
namespace {

using Stretch = std::span<const CourseRow* const>;

// Cuts the rows between every two for which `parts` holds.
std::vector<Stretch> cut_where(Stretch rows, const auto& parts) {
  std::vector<Stretch> stretches;
  std::size_t begin = 0;
  for (std::size_t end = 1; end <= rows.size(); ++end) {
    if (end < rows.size() && !parts(*rows[end - 1], *rows[end])) continue;
    stretches.push_back(rows.subspan(begin, end - begin));
    begin = end;
  }
  return stretches;
}

bool has_one_time(Stretch rows) {
  return std::ranges::all_of(rows, [&](const CourseRow* row) { return row->time == rows.front()->time; });
}

bool measures_twice(Stretch rows) {
  std::vector<std::pair<double, int>> measured;
  for (const CourseRow* row : rows) {
    for (const int gene : row->genes) measured.emplace_back(row->time, gene);
  }
  std::ranges::sort(measured);
  return std::ranges::adjacent_find(measured) != measured.end();
}

// A table may also be sorted with the latest time first.
std::vector<Stretch> cut_where_time_restarts(Stretch rows) {
  const auto rises = [](const CourseRow& above, const CourseRow& row) { return row.time > above.time; };
  const auto falls = [](const CourseRow& above, const CourseRow& row) { return row.time < above.time; };
  return std::min(cut_where(rows, falls), cut_where(rows, rises),
                  [](const auto& a, const auto& b) { return a.size() < b.size(); });
}

std::vector<Stretch> experiments_in(Stretch rows, bool labelled, const std::string& file) {
  if (labelled && !measures_twice(rows)) return {rows};
  std::vector<Stretch> blocks =
      cut_where(rows, [](const CourseRow& above, const CourseRow& row) { return row.block != above.block; });
  // Blank lines after most rows, or after each time's replicates, are only spacing.
  if (2 * std::ranges::count_if(blocks, has_one_time) > std::ssize(blocks)) blocks = {rows};

  std::vector<Stretch> experiments;
  for (const Stretch block : blocks) {
    const std::vector<Stretch> parts = cut_where_time_restarts(block);
    const auto lone = std::ranges::find_if(parts, has_one_time);
    // Shuffled rows fall into parts of one or two.
    const auto short_parts = std::ranges::count_if(parts, [](Stretch part) { return part.size() <= 2; });
    const bool shuffled = lone != parts.end() || 2 * short_parts > std::ssize(parts);
    if (parts.size() == 1 || (shuffled && !measures_twice(block)) || (labelled && lone != parts.end())) {
      experiments.push_back(block);
    } else if (lone == parts.end()) {
      experiments.insert(experiments.end(), parts.begin(), parts.end());
    } else {
      throw BadInput(
          fmt::format("{}:{}: the times repeat and are out of order, so this row's experiment is unclear; sort each "
                      "experiment by time, or add a `run` column",
                      file, lone->front()->line));
    }
  }
  return experiments;
}

}  // namespace

Experiments part_experiments(std::span<const CourseRow> rows, std::span<const std::string> labels,
                             const std::string& file) {
  std::vector<const CourseRow*> by_label(rows.size());
  std::ranges::transform(rows, by_label.begin(), [](const CourseRow& row) { return &row; });
  std::ranges::stable_sort(by_label, {}, &CourseRow::label);

  Experiments experiments{.of_row = std::vector<int>(rows.size())};
  std::set<std::string> taken(labels.begin(), labels.end());
  const auto new_label = [](const CourseRow& above, const CourseRow& row) { return row.label != above.label; };
  for (const Stretch labelled : cut_where(by_label, new_label)) {
    for (int count = 0; const Stretch experiment : experiments_in(labelled, !labels.empty(), file)) {
      for (const CourseRow* row : experiment)
        experiments.of_row[row - rows.data()] = static_cast<int>(experiments.names.size());
      const std::string label = labels.empty() ? fmt::to_string(count + 1) : labels[labelled.front()->label];
      std::string& name = experiments.names.emplace_back(label);
      if (++count == 1 || labels.empty()) continue;
      name = fmt::format("{} ({})", label, count);
      while (!taken.insert(name).second) name += '+';
    }
  }
  return experiments;
}

}  // namespace warpscope::genes
