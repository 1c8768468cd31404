#pragma once

#include "engine/model/decomposition.hpp"
#include "engine/model/run.hpp"

// How the kernels that fuse `depth` generations divide a board, and what one generation costs them.
namespace warpscope::life {

// shared.cu. A tile includes its halo.
Decomposition in_tiles(Size board, Size threads, Size tile, int depth);
Cost tiled_cost(Size board, Size tile, int depth);

// shared_wide.cuh.
Cost wide_tile_cost(Size board, Size threads, int range);

// tuned_kernel.cuh.
struct Strips {
  Size board;
  int word_cells;
  int depth;
  std::int64_t band_rows = 0;

  [[nodiscard]] std::int64_t words() const { return divide_up(board.width, word_cells); }
  [[nodiscard]] std::int64_t warps() const;
  [[nodiscard]] std::int64_t blocks() const;
};
// Bands that give each of the GPU's schedulers the same number of warps, and no more than it can hold.
Strips cut_into_strips(Strips strips, int batch, int multiprocessors, int resident_blocks);
Decomposition in_strips(const Strips& strips);
Cost strip_cost(const Strips& strips, int planes, int gates);

}  // namespace warpscope::life
