#pragma once

#include <vector>

#include "workloads/stack/runs/stack_run.hpp"

// What is made of a run's arrays, on the side where they are.
namespace warpscope::stack {

// From the result to a band at the run's home, and back. `values` is the result's memory.
void convert_result(const StackRun& run, const MutableBand& band, const Context& context);
void store_result(const StackRun& run, void* values, const Band& band, const Context& context);

// Of the finite values, but for the count of NaNs.
struct Summary {
  double sum = 0;
  double min = HUGE_VAL;
  double max = -HUGE_VAL;
  Index nans = 0;
};
Summary summarise_result(const StackRun& run, Context& context);

// A few thousand values from all over the result.
std::vector<double> sample_result(const StackRun& run, Context& context);

}  // namespace warpscope::stack
