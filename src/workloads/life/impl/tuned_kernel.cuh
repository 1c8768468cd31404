#pragma once

// One bit a cell, and several generations in registers.
//
// A lane walks down a column of the board that is one word wide and one band tall. Each row that it loads goes through
// a pipeline of `depth` steps, one for each generation. A step needs the row below before it can compute a row, so the
// row that comes out is `depth` rows above the one that went in, and `depth` generations later. Global memory is read
// and written only once for all those generations, so the number of instructions limits the speed.
//
// NVRTC compiles this for the rule, edge and depth in use, so it includes no standard header.

#include "workloads/life/model/bit_logic.hpp"
#include "workloads/life/model/strip_shape.hpp"

namespace warpscope::life {

// Consecutive cells of a row, spread over several 32-bit parts: bit b of part j is cell b × parts + j. A cell's
// neighbours are then the same bit of the adjacent parts, so only the first and last parts need a shuffle and a shift.
template <int state_count, int part_count>
struct alignas(4 * part_count) StripWord {
  static constexpr int parts = part_count;
  static constexpr int cells = 32 * parts;
  States<state_count> part[parts];
};

// Where in the first row to read word number `word`, which may lie beyond either end.
template <class Word>
__device__ inline const char* column_of(const StripJob& job, int word) {
  const int words = (job.width + Word::cells - 1) / Word::cells;
  return job.in + sizeof(Word) * (word < 0 ? job.west_word : word < words ? word : job.east_word);
}

// The bits of one part of a word that hold cells of the board.
template <class Word>
__device__ inline unsigned columns_on_board(const StripJob& job, int word, int part) {
  const int cells = word < 0 ? 0 : max(min(job.width - Word::cells * word, Word::cells), 0);
  return (1ULL << (cells + Word::parts - 1 - part) / Word::parts) - 1;
}

__device__ inline unsigned wrapped_row(const StripJob& job, int row) {
  return (row % job.height + unsigned(job.height)) % unsigned(job.height);
}

// a × b + c, on the multiplier. In plain C++ the compiler would move it to the adder, which is also the logic unit.
__device__ inline unsigned multiply_add(unsigned a, unsigned b, unsigned c) {
  asm("mad.lo.u32 %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b));
  return c;
}

// add_three() in one logic instruction instead of two, since the logic unit is the busy one. As whole numbers,
// a + b + c = ones + 2 twos, so the multiplier can find the ones. Two calls with the same a and b share their sum.
__device__ inline Sum add_three_on_multiplier(unsigned a, unsigned b, unsigned c) {
  const unsigned one = gridDim.z;  // a 1 that the compiler cannot see
  const unsigned twos = lop3<0xe8>(a, b, c);
  return {multiply_add(twos, -2U, multiply_add(c, one, multiply_add(a, one, b))), twos};
}

// One step of the pipeline. `Logic` is one of the logics in bit_logic.hpp.
template <class Logic, class Word>
struct GenerationStep {
  Logic logic[Word::parts];
  Word middle;

  // Takes in the next row, and returns the previous row advanced by one generation.
  __device__ Word push(const Word& row, Pairing pairing) {
    constexpr int parts = Word::parts;
    unsigned alive[parts + 2];
#pragma unroll
    for (int j = 0; j < parts; ++j) alive[j + 1] = row.part[j].alive();
    alive[0] = __funnelshift_l(__shfl_up_sync(~0U, alive[parts], 1), alive[parts], 1);
    alive[parts + 1] = __funnelshift_r(alive[1], __shfl_down_sync(~0U, alive[1], 1), 1);
    Word next;
#pragma unroll
    for (int j = 0; j < parts; ++j) next.part[j] = middle.part[j].next(lives(j, alive + j + 1, pairing));
    middle = row;
    return next;
  }

  // Moving the sums of two parts out of four to the multiplier was fastest.
  __device__ unsigned lives(int part, const unsigned* centre, Pairing pairing) {
    if constexpr (Word::parts == 4 && requires { logic[0].push_sums(Sum{}, 0, pairing); }) {
      if (part == 0)
        return logic[0].push_sums(add_three_on_multiplier(centre[0], centre[1], centre[-1]), *centre, pairing);
      if (part == 1)
        return logic[1].push_sums(add_three_on_multiplier(centre[-1], centre[0], centre[1]), *centre, pairing);
    }
    return logic[part].push(centre[-1], centre[0], centre[1], pairing);
  }
};

// The launch may have begun before the previous one ended. If it fills the card, the next may begin as its blocks end.
// With room to spare, the next one's blocks would crowd onto the multiprocessors that happened to be free.
__device__ inline void wait_for_previous_launch([[maybe_unused]] bool fills_card = false) {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  if (fills_card) asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// One lane's walk down its band. `batch` rows are loaded together, and go through each step of the pipeline together.
// With `dead_edges`, every step clears the cells beyond the board. All warps do this: a second copy of the loop for
// warps far from an edge would save them a gate, but a kernel with both loops runs slower.
template <class First, class Second, class Word, bool dead_edges, int depth, int batch>
__device__ inline void walk_strip(const StripJob& job, int word, int first_row, int rows_to_write) {
  using Offset = unsigned long long;
  const char* in = column_of<Word>(job, word);
  char* out = job.out + sizeof(Word) * word + Offset(first_row) * job.pitch;
  asm("" : "+l"(in));  // keeps the compiler from computing this address again for each row

  const unsigned height = job.height;
  unsigned source_row = wrapped_row(job, first_row - depth);
  const auto load = [&] {
    const auto* place = reinterpret_cast<const Word*>(in + Offset{source_row} * job.pitch);
    __builtin_assume(__isGlobal(place));
    source_row = min(source_row + 1, source_row + 1 - height);
    return *place;
  };
  // There are no registers to load a row long before its use, so it is brought as far as the L2 cache.
  unsigned prefetched_row = source_row;
  const auto prefetch = [&](int rows) {
#pragma unroll
    for (int i = 0; i < rows; ++i) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(in + Offset{prefetched_row} * job.pitch));
      prefetched_row = min(prefetched_row + 1, prefetched_row + 1 - height);
    }
  };

  GenerationStep<First, Word> even_generations[(depth + 1) / 2];
  GenerationStep<Second, Word> odd_generations[(depth + 1) / 2];
  const auto pairing_of = [](int row) { return row % 2 == 0 ? Pairing::first : Pairing::second; };
  // Pushes a row through one generation's step. `fed` numbers the loaded row that led to this one, from 0.
  const auto through = [&](int generation, Word row, int fed, Pairing pairing) {
    if constexpr (dead_edges) {
      const unsigned row_on_board = static_cast<unsigned>(first_row - depth + fed - generation) < height ? ~0U : 0;
#pragma unroll
      for (int j = 0; j < Word::parts; ++j)
        row.part[j] = row.part[j].within(columns_on_board<Word>(job, word, j), row_on_board);
    }
    return generation % 2 == 0 ? even_generations[generation / 2].push(row, pairing)
                               : odd_generations[generation / 2].push(row, pairing);
  };

  prefetch(2 * depth + 2 * batch);
  wait_for_previous_launch(job.fills_card);
  // Fill the pipeline. A step gives no valid result for the first two rows that reach it, so each step starts two rows
  // later than the step before.
  Word filling[2 * depth];
  Word loaded[batch];
#pragma unroll
  for (Word& row : filling) row = load();
#pragma unroll
  for (Word& row : loaded) row = load();
#pragma unroll
  for (int generation = 0; generation < depth; ++generation) {
#pragma unroll
    for (int fed = 0; fed < 2 * depth; ++fed) {
      if (fed >= 2 * generation) filling[fed] = through(generation, filling[fed], fed, pairing_of(fed));
    }
  }

#pragma unroll 1
  for (int done = 0; done < job.band_rows; done += batch) {
    Word rows[batch];
    prefetch(batch);
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      rows[i] = loaded[i];
      loaded[i] = load();  // arrives while this batch is computed
    }
#pragma unroll
    for (int generation = 0; generation < depth; ++generation) {
#pragma unroll
      for (int i = 0; i < batch; ++i)
        rows[i] = through(generation, rows[i], 2 * depth + done + i, batch % 2 == 0 ? pairing_of(i) : Pairing::alone);
    }
#pragma unroll
    for (int i = 0; i < batch; ++i, out += job.pitch) {
      if (done + i < rows_to_write) *reinterpret_cast<Word*>(out) = rows[i];
    }
  }
}

// The generations alternate between the logics First and Second, which differ only if the background flashes: see
// stored_rule().
template <class First, class Second, class Word, bool dead_edges, int depth, int batch>
__global__ __launch_bounds__(strip_threads) void step_strips(StripJob job) {
  const int lane = threadIdx.x % 32;
  const int words = (job.width + Word::cells - 1) / Word::cells;
  const unsigned slot = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * strip_words + lane;
  const int word = static_cast<int>(slot % (words + 2)) - 1;
  const int first_row = min(job.first_row + 1LL * (slot / (words + 2)) * job.band_rows, 1LL * job.end_row);
  const bool writes = lane >= 1 && lane <= strip_words && word >= 0 && word < words;
  const int rows_to_write = writes ? min(job.band_rows, job.end_row - first_row) : 0;
  walk_strip<First, Second, Word, dead_edges, depth, batch>(job, word, first_row, rows_to_write);
}

}  // namespace warpscope::life
