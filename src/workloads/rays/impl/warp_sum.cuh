#pragma once

#include "workloads/rays/impl/sums.hpp"

namespace warpscope::rays {

// Adds up a warp's sums, and returns part number `lane` of the total in each of the first Sums::size lanes. At each
// step a lane hands over half of the parts that it still has, which takes 12 shuffles instead of 50.
__device__ inline Fixed warp_sum(const Sums& sums) {
  const int lane = threadIdx.x % 32;
  Fixed parts[16] = {};
  for (int i = 0; i < Sums::size; ++i) parts[i] = sums.part[i];
#pragma unroll
  for (int bit = 1, count = 8; count > 0; bit *= 2, count /= 2) {
    const bool odd = (lane & bit) != 0;
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const Fixed kept = odd ? parts[2 * i + 1] : parts[2 * i];
      const Fixed handed = odd ? parts[2 * i] : parts[2 * i + 1];
      parts[i] = 2 * i * bit < Sums::size ? kept + __shfl_xor_sync(~0U, handed, bit) : 0;
    }
  }
  return parts[0] + __shfl_xor_sync(~0U, parts[0], 16);
}

// Every lane of the warp must call it.
__device__ inline void add_warp(Sums& total, const Sums& own) {
  const Fixed part = warp_sum(own);
  if (threadIdx.x % 32 < Sums::size && part != 0) atomicAdd(&total.part[threadIdx.x % 32], part);
}

}  // namespace warpscope::rays
