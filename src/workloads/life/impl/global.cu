// One thread for each cell, straight from global memory.
//
// The threads of a warp lie along a row, so each of their nine loads is one coalesced transaction. The caches serve
// eight of the nine, because neighbouring threads load the same cells.

#include "gpu/check.hpp"
#include "workloads/life/impl/implementations.hpp"
#include "workloads/life/runs/block_run.cuh"

namespace warpscope::life {
namespace {

template <class AnyRule>
__global__ void step_cells(BoardView<const Cell> in, BoardView<Cell> out, RowRange rows,
                           __grid_constant__ const AnyRule rule) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y + rows.first_row;
  if (x < in.width && y < rows.end_row) out(x, y) = next_cell(in, x, y, rule);
}

class GlobalRun final : public BlockRun {
 public:
  using BlockRun::BlockRun;

 private:
  void compute(const Pass& pass) override {
    std::visit([&](const auto& rule) { step_cells<<<grid(pass), block(), 0, stream()>>>(front(), back(), pass, rule); },
               pass.rule);
    gpu::check_launch("launching step_cells");
  }
};

}  // namespace

Implementation global_implementation() {
  return {.name = "global",
          .technique = "One thread for each cell, coalesced, on global memory",
          .where = Where::device,
          .speed_rank = 7,
          .knobs = {board_block_knob()},
          .sources = {"src/workloads/life/impl/global.cu", "src/workloads/life/model/board.hpp"},
          .memory_bytes = ByteRun::memory_bytes<ByteRun::Rows::pitched>,
          .start = start<GlobalRun>};
}

}  // namespace warpscope::life
