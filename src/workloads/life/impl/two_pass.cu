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
  if (x < in.width && y < rows.end_row) counts(x, y) = count_neighbours(in, x, y);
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

  Cost cost() const override {
    Cost cost = BlockRun::cost();
    cost.bytes += 3 * problem().items_per_step;
    cost.model += " The second kernel adds 3 bytes: the count goes out and comes back, and the cell is read again.";
    return cost;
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
          .where = Where::device,
          .speed_rank = 4,
          .knobs = {board_block_knob()},
          .sources = {"src/workloads/life/impl/two_pass.cu", "src/workloads/life/model/board.hpp"},
          .refusal = unless_life_like,
          .memory_bytes = ByteRun::memory_bytes<ByteRun::Rows::pitched, 3>,
          .start = start<TwoPassRun>};
}

}  // namespace warpscope::life
