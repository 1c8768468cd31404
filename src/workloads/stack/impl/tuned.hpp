#pragma once

#include "core/parameter.hpp"
#include "gpu/compiler.hpp"
#include "workloads/stack/model/batch.hpp"

namespace warpscope::stack {

// How `tuned` spreads columns over threads.
struct TunedPlan {
  ElementType type;
  Operation::Kind operation{};
  int depth = 0;
  bool along_z = false;  // z is contiguous
  int threads = 0;       // in a block
  int lanes = 1;         // threads of a warp that share one column
  int held = 0;          // keys of a column that each of those threads holds
  int width = 1;         // columns for each thread
  bool staged = false;   // the values pass through shared memory

  TunedPlan(ElementType input_type, ColumnLayout layout, Operation::Kind kind, const Values& knobs);

  [[nodiscard]] int block_columns() const { return threads / lanes * width; }
  [[nodiscard]] gpu::KernelSource source() const;
};

}  // namespace warpscope::stack
