// Several generations for each tile of shared memory.
//
// Staging a tile for only one generation is slower than relying on the cache. Here a block stages its tile once, and
// advances it `depth` generations without touching global memory. The valid part of the tile shrinks by one cell on
// each side in each generation, so the outer `depth` cells are a halo, which the neighbouring blocks compute too.

#include "gpu/check.hpp"
#include "workloads/life/impl/implementations.hpp"
#include "workloads/life/impl/shared_wide.cuh"
#include "workloads/life/runs/block_run.cuh"
#include "workloads/life/runs/decompositions.hpp"

namespace warpscope::life {
namespace {

// A thread walks down a column, and reuses each row's sum of three cells for three results. That takes three loads for
// a cell instead of nine.
template <int tile_width>
__device__ void step_column(const Cell* __restrict__ now, Cell* __restrict__ next, int rows, CountRule rule) {
  const auto row_sum = [now](int y) { return now[y * tile_width - 1] + now[y * tile_width] + now[y * tile_width + 1]; };
  unsigned above = row_sum(-1);
  unsigned middle = row_sum(0);
  unsigned alive = now[0];
#pragma unroll 4
  for (int y = 0; y < rows; ++y) {
    const unsigned below = row_sum(y + 1);
    next[y * tile_width] = rule.next(alive, above + middle + below - alive);
    above = middle;
    middle = below;
    alive = now[(y + 1) * tile_width];
  }
}

// The same walk for a BlockRule: each row shifts three new cells into the index of the 3×3 block, and drops three.
template <int tile_width>
__device__ void step_column(const Cell* __restrict__ now, Cell* __restrict__ next, int rows, const BlockRule& rule) {
  const auto row_bits = [now](int y) {
    return (now[y * tile_width - 1] == 1) << 2 | (now[y * tile_width] == 1) << 1 | (now[y * tile_width + 1] == 1);
  };
  unsigned block = row_bits(-1) << 3 | row_bits(0);
  for (int y = 0; y < rows; ++y) {
    block = (block << 3 | row_bits(y + 1)) % BlockRule::blocks;
    next[y * tile_width] = next_state(now[y * tile_width], rule.lives(block), rule.states);
  }
}

template <class NearRule>
struct TiledPass : RowRange {
  int depth;
  int tile_height;
  NearRule rules[2];  // the generations alternate between these; NearRule is CountRule or BlockRule
};

template <int tile_width, class NearRule>
__global__ void step_tiled(BoardView<const Cell> in, BoardView<Cell> out,
                           __grid_constant__ const TiledPass<NearRule> pass) {
  extern __shared__ Cell tiles[];
  const int tile_height = pass.tile_height;
  Cell* now = tiles;
  Cell* next = tiles + tile_width * tile_height;

  // The tile's corner on the board, the part of it that is needed, and this thread's share of those rows.
  const int halo = pass.depth;
  const int left = blockIdx.x * (tile_width - 2 * halo) - halo;
  const int top = blockIdx.y * (tile_height - 2 * halo) - halo + pass.first_row;
  const int columns = min(tile_width, in.width + halo - left);
  const int rows = min(tile_height, pass.end_row + halo - top);
  const int share = (rows + blockDim.y - 1) / blockDim.y;
  const int first = threadIdx.y * share;
  const int end = min(first + share, rows);

  const bool clear_of_edges = in.contains(left, top) && in.contains(left + columns - 1, top + rows - 1);
  for (int x = threadIdx.x; x < columns; x += blockDim.x) {
    if (clear_of_edges) {
#pragma unroll 8
      for (int y = first; y < end; ++y) now[y * tile_width + x] = in(left + x, top + y);
    } else {
      for (int y = first; y < end; ++y) {
        now[y * tile_width + x] = next[y * tile_width + x] = in.anywhere(left + x, top + y);
      }
    }
  }
  __syncthreads();

  const bool dead = in.edge == Edge::dead;  // then cells beyond the board are never computed, and stay 0 in both tiles
  for (int generation = 0; generation < pass.depth; ++generation) {
    const int margin = generation + 1;
    const int y0 = max(max(first, margin), dead ? -top : 0);
    const int y1 = min(min(end, rows - margin), dead ? in.height - top : rows);
    const NearRule& rule = pass.rules[generation % 2];
    for (int x = threadIdx.x; x < columns - margin && y0 < y1; x += blockDim.x) {
      if (x < margin || (dead && !in.contains(left + x, 0))) continue;
      step_column<tile_width>(&now[y0 * tile_width + x], &next[y0 * tile_width + x], y1 - y0, rule);
    }
    __syncthreads();
    Cell* const done = next;
    next = now;
    now = done;
  }

  for (int x = halo + threadIdx.x; x < columns - halo; x += blockDim.x) {
    for (int y = max(first, halo); y < min(end, rows - halo); ++y) out(left + x, top + y) = now[y * tile_width + x];
  }
}

class SharedRun final : public BlockRun {
 public:
  using BlockRun::BlockRun;

  Cost cost() const override { return tiled_cost(size(), knobs().size("tile"), latest_depth()); }

 private:
  Decomposition decompose(int depth) const override {
    return in_tiles(size(), knobs().size("block"), knobs().size("tile"), depth);
  }

  int depth_for(std::int64_t remaining) const override { return std::min(remaining, knobs().integer("depth")); }

  Size cells_per_block(int depth) const override {
    const Size tile = knobs().size("tile");
    return {tile.width - 2 * depth, tile.height - 2 * depth};
  }

  void compute(const Pass& pass) override {
    if (std::holds_alternative<CountRule>(problem().rule)) {
      launch<CountRule>(pass);
    } else {
      launch<BlockRule>(pass);
    }
  }

  template <class NearRule>
  void launch(const Pass& pass) const {
    const Size tile = knobs().size("tile");
    // With the width known to the compiler, a neighbour's offset is a constant in the load instruction.
    const auto kernel = tile.width == 32   ? step_tiled<32, NearRule>
                        : tile.width == 64 ? step_tiled<64, NearRule>
                                           : step_tiled<128, NearRule>;
    const TiledPass<NearRule> tiled{
        pass, pass.depth, int(tile.height), {std::get<NearRule>(pass.rule), std::get<NearRule>(pass.second_rule)}};
    kernel<<<grid(pass), block(), 2 * tile.width * tile.height, stream()>>>(front(), back(), tiled);
    gpu::check_launch("launching step_tiled");
  }
};

class SharedWideRun final : public BlockRun {
 public:
  using BlockRun::BlockRun;

  Cost cost() const override { return wide_tile_cost(size(), knobs().size("block"), range_of(problem().rule)); }

 private:
  void compute(const Pass& pass) override {
    const auto& rule = std::get<RangeRule>(pass.rule);
    const int bytes = sizeof(unsigned) * staged_rows * staged_words(block().x, rule.range);
    step_wide<<<grid(pass), block(), bytes, stream()>>>(front(), back(), pass, rule);
    gpu::check_launch("launching step_wide");
  }
};

std::unique_ptr<Run> start_shared(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context) {
  const bool wide = std::holds_alternative<RangeRule>(as_life(*problem).rule);
  return (wide ? start<SharedWideRun> : start<SharedRun>)(std::move(problem), knobs, context);
}

}  // namespace

Implementation shared_implementation() {
  return {.name = "shared",
          .technique = "Tiles in shared memory, advanced several generations at a time",
          .where = Where::device,
          .speed_rank = 8,
          .knobs = {board_block_knob(),
                    {.name = "tile",
                     .label = "Tile",
                     .help = "The cells that a block stages, halo included. A large tile wastes less on its halo",
                     .initial = Size{128, 128},
                     .unit = "cells",
                     .choices = {"32x32", "64x32", "64x64", "128x32", "128x64", "128x96", "128x128"}},
                    {.name = "depth",
                     .label = "Depth",
                     .help = "The generations that one launch advances, and so the width of the halo",
                     .initial = std::int64_t{8},
                     .min = 1,
                     .max = 12,
                     .unit = "generations"}},
          .sources = {"src/workloads/life/impl/shared.cu", "src/workloads/life/impl/shared_wide.cuh",
                      "src/workloads/life/model/board.hpp"},
          .memory_bytes = ByteRun::memory_bytes<ByteRun::Rows::pitched>,
          .start = start_shared};
}

}  // namespace warpscope::life
