#pragma once

#include <vector>

#include "workloads/stack/runs/stack_run.hpp"

// Converts, summarises and samples a run's result. The work is done where the arrays are, on the host or the device.
namespace warpscope::stack {

// These copy from the result to a band, and from a band to the result, converting the type and the layout. The band
// must be at run.arrays_where(). `values` is a writable pointer to the result.
void convert_result(const StackRun& run, const MutableBand& band, const Context& context);
void store_result(const StackRun& run, void* values, const Band& band, const Context& context);

// The sum and the range of the result's finite values, and the number of its NaNs.
struct Summary {
  double sum = 0;
  double min = HUGE_VAL;
  double max = -HUGE_VAL;
  Index nans = 0;
};
Summary summarise_result(const StackRun& run, Context& context);

// Returns up to 16,384 values from all over the result.
ChannelSamples sample_result(const StackRun& run, Context& context);

}  // namespace warpscope::stack
