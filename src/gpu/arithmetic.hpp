#pragma once

namespace warpscope::gpu {

// The kinds of arithmetic instruction, each of which has its own peak rate on a GPU.
enum class Arithmetic {
  logic,  // bitwise logic, comparisons, min and max
  fp32,   // a fused multiply-add counts as one
  fp64,
};

}  // namespace warpscope::gpu
