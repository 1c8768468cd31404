// `tuned` for Larger than Life with a long range: the launches of the running sums in range_sums.hpp.

#include "gpu/check.hpp"
#include "workloads/life/impl/range_sums.hpp"
#include "workloads/life/impl/tuned.hpp"
#include "workloads/life/runs/byte_run.hpp"

namespace warpscope::life {
namespace {

constexpr int walk_threads = 128;

// Packs the cells into bits, and stores each word's rank. A warp takes a row, and scans it 32 words at a time.
__global__ void rank_rows(RangeJob job) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= job.ranked_rows()) return;
  unsigned carried = 0;
  for (int first = 0; first < job.words(); first += 32) {
    const int word = first + threadIdx.x;
    const unsigned alive = word < job.words() ? live_bits(job, word, row) : 0;
    unsigned through = __popc(alive);
    for (int distance = 1; distance < 32; distance *= 2) {
      const unsigned earlier = __shfl_up_sync(~0U, through, distance);
      if (threadIdx.x >= distance) through += earlier;
    }
    if (word < job.words())
      job.ranked[std::int64_t{row} * job.words() + word] = {alive, carried + through - __popc(alive)};
    carried += __shfl_sync(~0U, through, 31);
  }
}

__global__ void sum_bands(RangeJob job) {
  const int walk = blockIdx.x * blockDim.x + threadIdx.x;
  if (walk < job.walks()) sum_band(job, walk, blockIdx.y);
}

__global__ __launch_bounds__(walk_threads) void walk_bands(RangeJob job) {
  const int walk = blockIdx.x * blockDim.x + threadIdx.x;
  if (walk < job.walks()) walk_band(job, walk, blockIdx.y);
}

// Describes a pass over the whole board, to size the buffers. It always assumes a square, which needs the band sums,
// because the rule's shape may change during the run.
RangeJob whole_job(const LifeProblem& problem) {
  const Size size = problem.board.size;
  return {.in = {.width = int(size.width)}, .rows = {0, int(size.height)}, .rule = {.range = range_of(problem.rule)}};
}

double ranked_bytes(const RangeJob& job) { return double(sizeof(RankedWord)) * job.words() * job.ranked_rows(); }
double band_sum_bytes(const RangeJob& job) {
  return double(sizeof(WalkCounts)) * job.walks() * std::max(job.summed_bands(), 1);
}

class WideRun final : public ByteRun {
 public:
  WideRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : ByteRun(std::move(problem), knobs, context, Where::device, Rows::pitched) {}

 private:
  std::int64_t row_limit(int /*depth*/) const override { return std::int64_t{60'000} * walk_rows; }

  Decomposition decompose(int /*depth*/) const override {
    return in_blocks(size(), {walk_threads, 1}, {walk_columns, walk_rows});
  }

  void compute(const Pass& pass) override {
    const RangeJob job{front(),
                       back(),
                       pass,
                       std::get<RangeRule>(pass.rule),
                       ranked_.data<RankedWord>(),
                       band_sums_.data<WalkCounts>()};
    const unsigned across = divide_up(job.walks(), walk_threads);
    rank_rows<<<divide_up(job.ranked_rows(), 4), dim3(32, 4), 0, stream()>>>(job);
    if (job.summed_bands() > 0) sum_bands<<<dim3(across, job.summed_bands()), walk_threads, 0, stream()>>>(job);
    walk_bands<<<dim3(across, job.bands()), walk_threads, 0, stream()>>>(job);
    gpu::check_launch("launching the running sums");
  }

  gpu::Buffer ranked_{std::int64_t(ranked_bytes(whole_job(problem())))};
  gpu::Buffer band_sums_{std::int64_t(band_sum_bytes(whole_job(problem())))};
};

}  // namespace

double running_sums_bytes(const Problem& problem) {
  const RangeJob job = whole_job(as_life(problem));
  return ByteRun::memory_bytes<ByteRun::Rows::pitched>(problem) + ranked_bytes(job) + band_sum_bytes(job);
}

std::unique_ptr<Run> start_running_sums(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context) {
  return start<WideRun>(std::move(problem), knobs, context);
}

}  // namespace warpscope::life
