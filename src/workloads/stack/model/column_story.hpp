#pragma once

#include <optional>
#include <vector>

#include "workloads/stack/model/problem.hpp"

namespace warpscope::stack {

// What the operation does to one pixel's column.
struct ColumnStory {
  struct Entry {
    int z = 0;
    double value = 0;
    bool kept = false;  // it goes into the result
  };
  std::vector<Entry> sorted;
  std::optional<double> result;  // none for a sort

  ColumnStory(const StackProblem& problem, Index pixel);
};

// A point whose column has something to reject: of those on a line down the picture, the one that is furthest off.
Point striking_point(const StackProblem& problem);

}  // namespace warpscope::stack
