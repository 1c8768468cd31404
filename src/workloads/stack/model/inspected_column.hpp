#pragma once

#include <optional>
#include <vector>

#include "workloads/stack/model/problem.hpp"

namespace warpscope::stack {

// One pixel's column, for the window to plot: its values in sorted order, which of them the operation uses, and the
// result.
struct InspectedColumn {
  struct Entry {
    int z = 0;
    double value = 0;
    bool kept = false;  // it goes into the result
  };
  std::vector<Entry> sorted;
  std::optional<double> result;  // none for a sort

  InspectedColumn(const StackProblem& problem, Index pixel);
};

// Finds a point whose column has an outlier to reject, for the window to show first. Of the points on one vertical
// line, it takes the one whose largest value is furthest above its median.
Point point_with_outlier(const StackProblem& problem);

}  // namespace warpscope::stack
