#pragma once

#include <optional>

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

// For impl/tuned_tiles.cuh. A tile is `lanes` threads across, and a thread holds `rows` rows of a word.
struct RegisterTiles {
  Size board;
  int depth;
  int threads;
  int lanes;
  int rows;

  // The cells that a tile writes, which leaves out its halo.
  [[nodiscard]] Size written() const;
  [[nodiscard]] Size count() const;
};
// The smallest tiles that cover the board with at most one on each multiprocessor, if any do.
std::optional<RegisterTiles> fit_in_registers(Size board, int multiprocessors);
Decomposition in_register_tiles(const RegisterTiles& tiles);

// For impl/tuned_range.cuh. A thread takes one word of each row of a band.
Decomposition in_columns_of_words(Size board, std::int64_t word_cells, std::int64_t band_rows);

}  // namespace warpscope::life
