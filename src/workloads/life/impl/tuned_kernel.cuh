#pragma once

// One bit a cell, and several generations in registers.
//
// A lane walks down a column of the board that is one word wide and one band tall. Each row that it loads goes through
// a pipeline of `depth` steps, one for each generation. A step needs the row below before it can compute a row, so the
// row that comes out is `depth` rows above the one that went in, and `depth` generations later. Global memory is read
// and written only once for all those generations, so the number of instructions limits the speed.
//
// NVRTC compiles this for the rule, edge and depth in use, so it includes no standard header.

#include "workloads/life/impl/bit_logic.hpp"
#include "workloads/life/model/strip_shape.hpp"

namespace warpscope::life {

struct StripJob {
  const char* in;
  char* out;
  unsigned pitch;  // in bytes
  int width;
  int height;
  int west_word;  // the word of a row that holds the cells west of its first word
  int east_word;  // the word of a row that holds the cells east of its last word
  int first_row;
  int end_row;
  int band_rows;
};

// Consecutive cells of a row, spread over several 32-bit parts: bit b of part j is cell b × parts + j. A cell's
// neighbours are then the same bit of the adjacent parts, so only the first and last parts need a shuffle and a shift.
template <int state_count, int part_count>
struct alignas(4 * part_count) StripWord {
  static constexpr int parts = part_count;
  static constexpr int cells = 32 * parts;
  States<state_count> part[parts];
};

template <class Logic, class Word>
// One step of the pipeline. `Logic` is one of the logics in bit_logic.hpp.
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
    for (int j = 0; j < parts; ++j)
      next.part[j] = middle.part[j].next(logic[j].push(alive[j], alive[j + 1], alive[j + 2], pairing));
    middle = row;
    return next;
  }
};

// One lane's walk down its band. `batch` rows are loaded together, and go through each step of the pipeline together.
// With `dead_edges`, every step clears the cells beyond the board. All warps do this: a second copy of the loop for
// warps far from an edge would save them a gate, but a kernel with both loops runs slower.
template <class First, class Second, class Word, bool dead_edges, int depth, int batch>
__device__ inline void walk_strip(const StripJob& job, int word, int first_row, int rows_to_write) {
  using Offset = unsigned long long;
  const int words = (job.width + Word::cells - 1) / Word::cells;
  const char* in = job.in + sizeof(Word) * (word < 0 ? job.west_word : word < words ? word : job.east_word);
  char* out = job.out + sizeof(Word) * word + Offset(first_row) * job.pitch;
  asm("" : "+l"(in));  // keeps the compiler from computing this address again for each row
  const int cells_on_board = word < 0 ? 0 : max(min(job.width - Word::cells * word, Word::cells), 0);

  const unsigned height = job.height;
  unsigned source_row = ((first_row - depth) % job.height + height) % height;
  const auto load = [&] {
    const auto* place = reinterpret_cast<const Word*>(in + Offset{source_row} * job.pitch);
    __builtin_assume(__isGlobal(place));
    source_row = min(source_row + 1, source_row + 1 - height);
    return *place;
  };

  GenerationStep<First, Word> even_generations[(depth + 1) / 2];
  GenerationStep<Second, Word> odd_generations[(depth + 1) / 2];
  const auto pairing_of = [](int row) { return row % 2 == 0 ? Pairing::first : Pairing::second; };
  // Pushes a row through one generation's step. `fed` numbers the loaded row that led to this one, from 0.
  const auto through = [&](int generation, Word row, int fed, Pairing pairing) {
    if constexpr (dead_edges) {
      const unsigned row_on_board = static_cast<unsigned>(first_row - depth + fed - generation) < height ? ~0U : 0;
#pragma unroll
      for (int j = 0; j < Word::parts; ++j) {
        const unsigned columns = (1ULL << (cells_on_board + Word::parts - 1 - j) / Word::parts) - 1;
        row.part[j] = row.part[j].within(columns, row_on_board);
      }
    }
    return generation % 2 == 0 ? even_generations[generation / 2].push(row, pairing)
                               : odd_generations[generation / 2].push(row, pairing);
  };

#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");  // this launch may have begun before the previous one ended
#endif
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
