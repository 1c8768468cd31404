// One kernel counts the neighbours, and a second decides each cell's next state.
//
// The counts make a round trip through global memory, which `global` saves by keeping them in a register. The memory
// comes from cudaMallocPitch, so rows start `pitch` bytes apart, not `width`.

#include "gpu/check.hpp"
#include "workloads/life/impl/implementations.hpp"
#include "workloads/life/runs/block_run.cuh"

namespace warpscope::life {
namespace {

using Count = std::uint8_t;

__global__ void count(BoardView<const Cell> in, BoardView<Count> counts, RowRange rows) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y + rows.first_row;
  if (x >= in.width || y >= rows.end_row) return;

  // As in kernels/global.cu, only the cells on an edge pay for it.
  int neighbours = 0;
  if (x > 0 && y > 0 && x + 1 < in.width && y + 1 < in.height) {
    const Cell* above = &in(x, y - 1);
    const Cell* own = &in(x, y);
    const Cell* below = &in(x, y + 1);
    neighbours = above[-1] + above[0] + above[1] + own[-1] + own[1] + below[-1] + below[0] + below[1];
  } else {
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) neighbours += dx == 0 && dy == 0 ? 0 : in.anywhere(x + dx, y + dy);
    }
  }
  counts(x, y) = neighbours;
}

__global__ void decide(BoardView<const Cell> in, BoardView<Count> counts, BoardView<Cell> out, RowRange rows,
                       CountRule rule) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y + rows.first_row;
  if (x < in.width && y < rows.end_row) out(x, y) = rule.next(in(x, y), counts(x, y));
}

class TwoPassRun final : public BlockRun {
 public:
  using BlockRun::BlockRun;

  std::vector<KernelArray> arrays() const override {
    std::vector<KernelArray> all = BlockRun::arrays();
    all.push_back({"the counts", counts_.data(), counts_.bytes(), bounds(0), storage()});
    return all;
  }

 private:
  // The two launches share a stream, so the second starts only when every count is there.
  void compute(const Pass& pass) override {
    const BoardView<Count> counts{counts_.data<Count>(), counts_.pitch(), width(), height(), edge()};
    count<<<grid(pass), block(), 0, stream()>>>(front(), counts, pass);
    gpu::check_launch("launching count");
    decide<<<grid(pass), block(), 0, stream()>>>(front(), counts, back(), pass, std::get<CountRule>(pass.rule));
    gpu::check_launch("launching decide");
  }

  gpu::Buffer counts_ = gpu::Buffer::pitched(width(), height());
};

}  // namespace

Implementation two_pass_implementation() {
  return {.name = "two-pass",
          .technique = "One kernel counts the neighbours and a second decides, on pitched memory",
          .builds_on = "global",
          .idea = "a second kernel",
          .where = Where::device,
          .speed_rank = 4,
          .knobs = {board_block_knob()},
          .sources = {"src/workloads/life/impl/two_pass.cu", "src/workloads/life/model/board.hpp"},
          .refusal = unless_life_like,
          .memory_bytes = ByteRun::memory_bytes<ByteRun::Rows::pitched, 3>,
          .start = start<TwoPassRun>};
}

}  // namespace warpscope::life
