#pragma once

// One bit a cell, and several generations in registers.
//
// A warp walks down a strip of the board, 64 cells to a lane. Each row that it loads goes through a pipeline of `depth`
// stages, one for each generation, and comes out `depth` rows higher and `depth` generations later. Global memory is
// touched once for all of them, so the logic units set the pace.
//
// NVRTC compiles this for the rule, edge and depth in use, so it includes no standard header.

#include "workloads/life/impl/bit_logic.hpp"

namespace warpscope::life {

// The first and last lanes only feed their neighbours: what lies beyond them is unknown, and that doubt spreads inward
// by one cell a generation.
constexpr int strip_words = 30;

struct StripJob {
  const Dealt* in;
  Dealt* out;
  int pitch;  // in words
  int width;
  int height;
  int west_word;  // where a row keeps the cells beyond its first word,
  int east_word;  // and those beyond its last
  int first_row;
  int end_row;
  int strips;     // across the board
  int band_rows;  // that one warp writes
};

// Takes a row through one generation, and returns the row before it.
template <unsigned rule>
__device__ inline Dealt push_row(Columns& even, Columns& odd, Dealt row) {
  const unsigned west = __funnelshift_l(__shfl_up_sync(~0U, row.odd, 1), row.odd, 1);
  const unsigned east = __funnelshift_r(row.even, __shfl_down_sync(~0U, row.even, 1), 1);
  return {even.push<rule>(row.even, add_three(west, row.even, row.odd)),
          odd.push<rule>(row.odd, add_three(row.even, row.odd, east))};
}

// A block is one warp, so everything but the column is the same across it and stays off the logic units.
// `batch` rows go through each stage together, which gives the scheduler independent instructions.
template <unsigned rule, unsigned second_rule, bool dead_edges, int depth, int batch>
__global__ __launch_bounds__(32) void step_strips(StripJob job) {
  const int lane = threadIdx.x;
  const int words = (job.width + 63) / 64;
  const int word = blockIdx.x % job.strips * strip_words + lane - 1;
  const int first_row = job.first_row + blockIdx.x / job.strips * job.band_rows;
  const int rows = min(job.band_rows, job.end_row - first_row);

  const Dealt* const in = job.in + (word < 0 ? job.west_word : word < words ? word : job.east_word);
  Dealt* const out = job.out + word;
  const unsigned rows_to_write = lane >= 1 && lane <= strip_words && word < words ? rows : 0;
  const int cells_on_board = word < 0 ? 0 : max(min(job.width - 64 * word, 64), 0);
  const Dealt on_board = deal(cells_on_board == 64 ? ~0ULL : (1ULL << cells_on_board) - 1);

  int source_row = ((first_row - depth) % job.height + job.height * 1LL) % job.height;
  Dealt loaded[batch];
  const auto load_batch = [&] {
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      loaded[i] = in[static_cast<long long>(source_row) * job.pitch];
      source_row = source_row + 1 == job.height ? 0 : source_row + 1;
    }
  };

  Columns even[depth];
  Columns odd[depth];
  load_batch();
  for (int y = first_row - depth; y < first_row + rows + depth; y += batch) {
    Dealt cells[batch];
#pragma unroll
    for (int i = 0; i < batch; ++i) cells[i] = loaded[i];
    load_batch();  // arrives while this batch is computed

#pragma unroll
    for (int stage = 0; stage < depth; ++stage) {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if constexpr (dead_edges) {
          const unsigned row_on_board =
              static_cast<unsigned>(y + i - stage) < static_cast<unsigned>(job.height) ? ~0U : 0;
          cells[i] = {lop3<0x80>(cells[i].even, on_board.even, row_on_board),
                      lop3<0x80>(cells[i].odd, on_board.odd, row_on_board)};
        }
        cells[i] = stage % 2 == 0 ? push_row<rule>(even[stage], odd[stage], cells[i])
                                  : push_row<second_rule>(even[stage], odd[stage], cells[i]);
      }
    }

#pragma unroll
    for (int i = 0; i < batch; ++i) {
      const int row = y + i - depth;
      if (static_cast<unsigned>(row - first_row) < rows_to_write)
        out[static_cast<long long>(row) * job.pitch] = cells[i];
    }
  }
}

}  // namespace warpscope::life
