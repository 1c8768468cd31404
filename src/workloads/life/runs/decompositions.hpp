#pragma once

#include "engine/model/decomposition.hpp"
#include "engine/model/run.hpp"

// The decompositions of the kernels that fuse `depth` generations into one launch, and their costs for one generation.
namespace warpscope::life {

// For impl/shared.cu. The size of a tile includes its halo.
Decomposition in_tiles(Size board, Size threads, Size tile, int depth);
Cost tiled_cost(Size board, Size tile, int depth);

// For impl/shared_wide.cuh.
Cost wide_tile_cost(Size board, Size threads, int range);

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
Cost strip_cost(const Strips& strips, int planes, int gates);

}  // namespace warpscope::life
