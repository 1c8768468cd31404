#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace warpscope::genes {

// A row of a table of time courses that has at least one measurement.
struct CourseRow {
  std::int64_t line = 0;
  int label = 0;  // indexes the values of the `run` column
  int block = 0;  // the number of blank stretches above it
  double time = 0;
  std::vector<int> genes;  // those that it measures
};

struct Experiments {
  std::vector<std::string> names;
  std::vector<int> of_row;
};

// Tells which rows belong to one experiment. `labels` is empty if the table has no `run` column. Throws BadInput,
// naming `file`, if the rows do not say.
Experiments part_experiments(std::span<const CourseRow> rows, std::span<const std::string> labels,
                             const std::string& file);

}  // namespace warpscope::genes
