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

  // As in kernels/global.cu, the neighbours wrap round the edges, and there count only on a torus.
  const bool torus = in.edge == Edge::torus;
  const int columns[] = {x > 0 ? x - 1 : in.width - 1, x, x + 1 < in.width ? x + 1 : 0};
  const int lines[] = {y > 0 ? y - 1 : in.height - 1, y, y + 1 < in.height ? y + 1 : 0};
  const int has_column[] = {torus || x > 0, 1, torus || x + 1 < in.width};
  const int has_line[] = {torus || y > 0, 1, torus || y + 1 < in.height};
  int neighbours = 0;
  for (int j = 0; j < 3; ++j) {
    for (int i = 0; i < 3; ++i) {
      if (i != 1 || j != 1) neighbours += in(columns[i], lines[j]) & has_line[j] & has_column[i];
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
