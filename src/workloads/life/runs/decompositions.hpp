#pragma once

#include "engine/model/decomposition.hpp"

// The decompositions of the kernels that have halos.
namespace warpscope::life {

// For impl/shared.cu. The size of a tile includes its halo.
Decomposition in_tiles(Size board, Size threads, Size tile, int depth);

// A thread for each cell, and a tile that is the block's cells and a halo.
Decomposition in_blocks_with_halo(Size board, Size threads, int halo);

// For impl/tuned_kernel.cuh. model/strip_shape.hpp explains the bands and strips.
struct Strips {
  Size board;
  int word_cells;
  int depth;
  std::int64_t band_rows = 0;

  [[nodiscard]] std::int64_t words() const { return divide_up(board.width, word_cells); }
  [[nodiscard]] std::int64_t warps() const;
  [[nodiscard]] std::int64_t blocks() const;
};
// Chooses `band_rows` so that each of the GPU's warp schedulers gets the same number of warps, and no more than can be
// resident at once.
Strips cut_into_strips(Strips strips, int batch, int multiprocessors, int resident_blocks);
Decomposition in_strips(const Strips& strips);

}  // namespace warpscope::life
