#pragma once

namespace warpscope::gpu {

// The kinds of instruction whose rates differ on a card.
enum class Arithmetic {
  logic,  // bitwise logic, comparisons, min and max
  fp32,   // a fused multiply-add counts as one
  fp64,
};

}  // namespace warpscope::gpu
