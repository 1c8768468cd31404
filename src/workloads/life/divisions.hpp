#pragma once

#include "engine/division.hpp"
#include "engine/run.hpp"

// How the kernels that fuse `depth` generations divide a board, and what one generation costs them.
namespace warpscope::life {

// shared.cu. A tile includes its halo.
Division in_tiles(Size board, Size threads, Size tile, int depth);
Cost tiled_cost(Size board, Size tile, int depth);

// tuned_kernel.cuh. A strip is what one warp writes.
Division in_strips(Size board, Size strip, int depth);
Cost strip_cost(Size board, Size strip, int depth);

}  // namespace warpscope::life
