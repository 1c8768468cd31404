#pragma once

// `tuned` for Larger than Life with a short range, at one bit a cell.
//
// A thread walks down a column of words. It keeps the number of live cells round each of its 64 cells, as one word for
// each binary digit, so that a logic instruction works on 32 counts at once. When a neighbourhood moves down by a row,
// each of its columns gains a cell at the bottom and loses one at the top, whatever its shape.
//
// NVRTC compiles this for the range and the shape, so it includes no standard header.

#include "workloads/life/impl/tuned_kernel.cuh"

namespace warpscope::life {

template <RangeRule::Shape shape, int range>
HOST_DEVICE constexpr bool is_neighbour(int dx, int down) {
  if (down > range) return false;
  if (shape == RangeRule::Shape::diamond) return (dx < 0 ? -dx : dx) + down <= range;
  return shape == RangeRule::Shape::square || dx * dx + down * down <= range * range + range;
}

// A number for each of 32 cells.
template <int digits>
struct SlicedCount {
  unsigned digit[digits] = {};

  // Adds (or, with a `sign` of -1, subtracts) bits that are each worth 2^place.
  template <int sign, int place = 0, int count>
  __device__ void add(const unsigned (&bits)[count]) {
    constexpr unsigned carry_table = sign > 0 ? 0xe8 : 0x8e;
    unsigned carries[(count + 1) / 2];
#pragma unroll
    for (int i = 0; i < count; i += 2) {
      const unsigned second = i + 1 < count ? bits[(i + 1) % count] : 0;
      carries[i / 2] = lop3<carry_table>(digit[place], bits[i], second);
      digit[place] = lop3<0x96>(digit[place], bits[i], second);
    }
    if constexpr (place + 1 < digits) add<sign, place + 1>(carries);
  }

  // Which cells have a count within their limits, which are `if_alive` or `if_dead`.
  __device__ unsigned within(unsigned alive, RangeRule::Counts if_alive, RangeRule::Counts if_dead) const {
    unsigned at_least = ~0U;
    unsigned at_most = ~0U;
#pragma unroll
    for (int place = 0; place < digits; ++place) {
      const auto spread = [place](int limit) { return 0U - (limit >> place & 1); };
      at_least = lop3<0x8e>(select(alive, spread(if_alive.least), spread(if_dead.least)), digit[place], at_least);
      at_most = lop3<0x8e>(digit[place], select(alive, spread(if_alive.most), spread(if_dead.most)), at_most);
    }
    return at_least & at_most;
  }
};

// The live cells of a word, and of the words on either side of it.
struct Stretch {
  unsigned alive[3][2];

  // For each cell of one part of the middle word, the cell `dx` to its east.
  __device__ unsigned at(int part, int dx) const {
    const int from = (part + dx) & 1;
    const int shift = (part + dx) >> 1;
    return shift < 0 ? __funnelshift_l(alive[0][from], alive[1][from], -shift)
                     : __funnelshift_r(alive[1][from], alive[2][from], shift);
  }
};

// The board must be taller than a neighbourhood.
template <RangeRule::Shape shape, int range, int states, bool dead_edges>
__global__ __launch_bounds__(strip_threads) void step_range_bits(RangeBitsJob job) {
  using Word = StripWord<states, 2>;
  constexpr int side = 2 * range + 1;
  const int words = (job.width + Word::cells - 1) / Word::cells;
  const unsigned slot = blockIdx.x * blockDim.x + threadIdx.x;
  const int word = slot % words;
  const long long first_row = job.first_row + 1LL * (slot / words) * job.band_rows;
  if (first_row >= job.end_row) return;
  const int rows = min(1LL * job.band_rows, job.end_row - first_row);

  // The walk starts with no cells counted, far enough above the band that the counts are whole by its first row.
  int y = int(first_row) - 2 * range;
  unsigned highest_row = wrapped_row(job, y - range - 1);
  const auto load = [&](int column, int down) {
    const unsigned row = highest_row + (range + 1 + down);
    return *reinterpret_cast<const Word*>(column_of<Word>(job, column) + 1ULL * min(row, row - job.height) * job.pitch);
  };
  // Finds the cells that the neighbourhoods gain (with a `sign` of 1) or lose on reaching row y.
  const auto find_ends = [&](int sign, int steps_taken, unsigned (&ends)[2][side]) {
#pragma unroll
    for (int reach = 0; reach <= range; ++reach) {
      const int down = sign > 0 ? reach : -reach - 1;
      const bool counts =
          (sign > 0 || steps_taken > 2 * reach) && (!dead_edges || unsigned(y + down) < unsigned(job.height));
      Stretch stretch;
#pragma unroll
      for (int i = 0; i < 3; ++i) {
        const Word cells = load(word - 1 + i, down);
        for (int j = 0; j < 2; ++j) {
          const unsigned columns = dead_edges ? columns_on_board<Word>(job, word - 1 + i, j) : ~0U;
          stretch.alive[i][j] = cells.part[j].alive() & columns & (counts ? ~0U : 0);
        }
      }
#pragma unroll
      for (int dx = -range; dx <= range; ++dx) {
        if (!is_neighbour<shape, range>(dx, reach) || is_neighbour<shape, range>(dx, reach + 1)) continue;
        for (int j = 0; j < 2; ++j) ends[j][dx + range] = stretch.at(j, dx);
      }
    }
  };

  SlicedCount<planes_for(side * side + 2)> counts[2];
  wait_for_previous_launch();
#pragma unroll 1
  for (int steps_taken = 0; steps_taken < 2 * range + rows; ++steps_taken, ++y) {
    unsigned gained[2][side];
    unsigned lost[2][side];
    find_ends(1, steps_taken, gained);
    find_ends(-1, steps_taken, lost);
    Word cells = load(word, 0);
#pragma unroll
    for (int j = 0; j < 2; ++j) {
      counts[j].template add<1>(gained[j]);
      counts[j].template add<-1>(lost[j]);
      cells.part[j] = cells.part[j].next(counts[j].within(cells.part[j].alive(), job.survival, job.birth));
    }
    if (steps_taken >= 2 * range) reinterpret_cast<Word*>(job.out + 1ULL * y * job.pitch)[word] = cells;
    highest_row = min(highest_row + 1, highest_row + 1 - job.height);
  }
}

}  // namespace warpscope::life
