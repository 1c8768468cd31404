#pragma once

// Larger than Life in shared memory. With a wide neighbourhood, each cell is read so often that a tile pays off within
// one generation.
//
// A block stages its cells and their neighbourhoods as one bit for each cell, up to 64 rows at a time. A thread then
// counts 32 neighbours with one __popc().

#include "workloads/life/model/board.hpp"

namespace warpscope::life {

constexpr int staged_rows = 64;

HOST_DEVICE constexpr int staged_words(int block_width, int range) { return (block_width + 2 * range + 31) / 32; }

// Counts the set bits from `first` to `last`, both included.
__device__ inline int count_between(const unsigned* row, int first, int last) {
  int count = __popc(row[last / 32] << (31 - last % 32)) - __popc(row[first / 32] & ~(~0U << first % 32));
  for (int word = first / 32; word < last / 32; ++word) count += __popc(row[word]);
  return count;
}

static __global__ void step_wide(BoardView<const Cell> in, BoardView<Cell> out, RowRange rows, RangeRule rule) {
  extern __shared__ unsigned staged[];
  const int words = staged_words(blockDim.x, rule.range);
  const int left = blockIdx.x * blockDim.x - rule.range;
  const int top = blockIdx.y * blockDim.y + rows.first_row - rule.range;
  const int height = blockDim.y + 2 * rule.range;
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  // This thread's cell, relative to (left, top).
  const int x = threadIdx.x + rule.range;
  const int y = threadIdx.y + rule.range;

  int count = 0;
  for (int first = 0; first < height; first += staged_rows) {
    const int end = min(first + staged_rows, height);
    // Each lane of a warp loads one cell, and a ballot packs the 32 cells into a word.
    for (int word = thread / 32; word < (end - first) * words; word += blockDim.x * blockDim.y / 32) {
      const Cell cell = in.anywhere(left + word % words * 32 + thread % 32, top + first + word / words);
      const unsigned alive = __ballot_sync(~0U, cell == 1);
      if (thread % 32 == 0) staged[word] = alive;
    }
    __syncthreads();
    for (int row = max(first, y - rule.range); row < min(end, y + rule.range + 1); ++row) {
      const int reach = rule.reach(row - y);
      count += count_between(staged + (row - first) * words, x - reach, x + reach);
    }
    __syncthreads();
  }
  if (left + x < in.width && top + y < rows.end_row) out(left + x, top + y) = rule.next(in(left + x, top + y), count);
}

}  // namespace warpscope::life
