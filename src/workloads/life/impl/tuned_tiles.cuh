#pragma once

// `tuned` for a board that is small enough to fit in the card's registers.
//
// On such a board the strips of tuned_kernel.cuh are so short that filling their pipelines, and launching them, take
// most of the time. Here a block loads a tile once, and advances it by up to 32 generations. A thread holds a column of
// words, and swaps the sums of its top and bottom rows with its neighbours through shared memory.
//
// Each generation spoils one more ring of cells at the tile's border, so tiles overlap. A halo of 32 cells is half a
// word, so the last lane of each row holds both halos, and the row's lanes form a ring.
//
// NVRTC compiles this, so it includes no standard header.

#include "workloads/life/impl/tuned_kernel.cuh"

namespace warpscope::life {

using TileWord = StripWord<2, 2>;

// For each cell of a word, the live cells among itself and its two neighbours in the row.
struct alignas(16) RowSums {
  Sum part[2];
};

// The sums of every thread's top and bottom rows.
template <int threads>
struct TileSeams {
  RowSums tops[threads];
  RowSums bottoms[threads];
};

template <int lanes>
__device__ inline RowSums sums_of(const TileWord& row) {
  const unsigned even = row.part[0].alive();
  const unsigned odd = row.part[1].alive();
  const unsigned west = __funnelshift_l(__shfl_sync(~0U, odd, threadIdx.x - 1, lanes), odd, 1);
  const unsigned east = __funnelshift_r(even, __shfl_sync(~0U, even, threadIdx.x + 1, lanes), 1);
  return {{add_three(even, odd, west), add_three(even, odd, east)}};
}

// `Logic` is a ByCounts.
template <class Logic, int lanes, int rows, int threads>
__device__ inline void advance_tile(TileWord (&column)[rows], TileSeams<threads>& seams) {
  RowSums sums[rows + 2];  // from the row above to the row below
  const auto advance_pair = [&](int row) {
    for (int j = 0; j < 2; ++j) {
      unsigned& upper = column[row].part[j].plane[0];
      unsigned& lower = column[row + 1].part[j].plane[0];
      Logic logic{sums[row].part[j], sums[row + 1].part[j], upper};
      upper = logic.push_sums(sums[row + 2].part[j], lower, Pairing::first);
      lower = logic.push_sums(sums[row + 3].part[j], 0, Pairing::second);
    }
  };
  // The rows that need no other thread's go between the stores and the barrier, and hide the wait.
  seams.tops[threadIdx.x] = sums[1] = sums_of<lanes>(column[0]);
  seams.bottoms[threadIdx.x] = sums[rows] = sums_of<lanes>(column[rows - 1]);
#pragma unroll
  for (int row = 1; row < rows - 1; ++row) sums[row + 1] = sums_of<lanes>(column[row]);
#pragma unroll
  for (int row = 2; row < rows - 2; row += 2) advance_pair(row);
  __syncthreads();
  sums[0] = seams.bottoms[(threadIdx.x + threads - lanes) % threads];
  sums[rows + 1] = seams.tops[(threadIdx.x + lanes) % threads];
  advance_pair(0);
  advance_pair(rows - 2);
}

// A tile is `lanes` of its `threads` across, and each thread holds `rows` rows. First and Second are as in step_strips.
template <class First, class Second, bool dead_edges, int threads, int lanes, int rows>
__global__ __launch_bounds__(threads) void step_tiles(TileJob job) {
  // A thread may write the next generation's rows while another still reads this one's, so there are two sets.
  __shared__ TileSeams<threads> seams[2];
  const int words = (job.width + TileWord::cells - 1) / TileWord::cells;
  const unsigned tiles_across = (words + lanes - 2) / (lanes - 1);
  const int first_word = blockIdx.x % tiles_across * (lanes - 1);
  const int first_row = job.first_row + blockIdx.x / tiles_across * job.band_rows;
  const bool is_halo = threadIdx.x % lanes == lanes - 1;
  const int top = first_row - job.depth + threadIdx.x / lanes * rows;

  // The halo's first 32 cells are those east of the tile, and its last 32 those west of it.
  const int word = first_word + threadIdx.x % lanes;
  const int other_word = is_halo ? first_word - 1 : word;
  const auto join = [](unsigned first_half, unsigned last_half) { return select(0xffff, first_half, last_half); };

  TileWord column[rows];
  unsigned source_row = wrapped_row(job, top);
  wait_for_previous_launch();
#pragma unroll
  for (TileWord& row : column) {
    const unsigned long long offset = 1ULL * source_row * job.pitch;
    const auto own = *reinterpret_cast<const TileWord*>(column_of<TileWord>(job, word) + offset);
    const auto other = *reinterpret_cast<const TileWord*>(column_of<TileWord>(job, other_word) + offset);
    for (int j = 0; j < 2; ++j) row.part[j].plane[0] = join(own.part[j].plane[0], other.part[j].plane[0]);
    source_row = min(source_row + 1, source_row + 1 - job.height);
  }

  const auto clear_beyond_edges = [&] {
#pragma unroll
    for (int i = 0; dead_edges && i < rows; ++i) {
      for (int j = 0; j < 2; ++j) {
        column[i].part[j] = column[i].part[j].within(
            join(columns_on_board<TileWord>(job, word, j), columns_on_board<TileWord>(job, other_word, j)),
            unsigned(top + i) < unsigned(job.height) ? ~0U : 0);
      }
    }
  };
#pragma unroll 1
  for (int left = job.depth; left > 0; left -= 2) {
    clear_beyond_edges();
    advance_tile<First, lanes>(column, seams[0]);
    if (left == 1) break;
    clear_beyond_edges();
    advance_tile<Second, lanes>(column, seams[1]);
  }

  if (is_halo || word >= words) return;
  const int end_row = min(first_row + job.band_rows, job.end_row);
#pragma unroll
  for (int i = 0; i < rows; ++i) {
    if (top + i >= first_row && top + i < end_row)
      reinterpret_cast<TileWord*>(job.out + 1ULL * (top + i) * job.pitch)[word] = column[i];
  }
}

}  // namespace warpscope::life
