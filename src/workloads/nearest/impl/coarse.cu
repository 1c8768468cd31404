// Two steps on from `shared`, in which every pixel still tries every sample.
//
// In `coarse`, a thread keeps four pixels in registers, so each read of shared memory serves four distances. What is
// left is arithmetic, and `grouped` saves some of that: it keeps only the least distance of a group of samples, and
// looks up the winner's number once, at the end.

#include "gpu/check.hpp"
#include "workloads/nearest/impl/implementations.hpp"
#include "workloads/nearest/runs/map_run.hpp"

namespace warpscope::nearest {
namespace {

constexpr int tile_samples = 1024;
constexpr int pixels_a_thread = 4;

template <int group_samples>
__global__ void __launch_bounds__(1024) try_for_four(Map map, Chunk chunk) {
  __shared__ CentredPoint tile[tile_samples];

  const int end = chunk.end_sample;
  const int own_pixel = chunk.first_pixel + blockIdx.x * blockDim.x * pixels_a_thread + threadIdx.x;
  CentredPoint points[pixels_a_thread];
  Match best[pixels_a_thread];  // each index is that of the first sample in the best group
  for (int p = 0; p < pixels_a_thread; ++p) points[p] = map.grid.point(own_pixel + p * blockDim.x);

  for (int first = chunk.first_sample; first < end; first += tile_samples) {
    // The last sample is repeated to fill the last group.
    for (int i = threadIdx.x; i < tile_samples; i += blockDim.x) tile[i] = map.samples[min(first + i, end - 1)];
    __syncthreads();

#pragma unroll(group_samples == 1 ? 8 : 1)
    for (int group = 0; group < min(tile_samples, end - first); group += group_samples) {
#pragma unroll
      for (int p = 0; p < pixels_a_thread; ++p) {
        float least = squared_distance(tile[group], points[p]);
#pragma unroll
        for (int i = 1; i < group_samples; ++i) least = fminf(least, squared_distance(tile[group + i], points[p]));
        best[p] = nearer(best[p], {least, first + group});
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int p = 0; p < pixels_a_thread; ++p) {
    const int pixel = own_pixel + p * blockDim.x;
    if (pixel >= chunk.end_pixel) return;
    Match winner = chunk.so_far(map, pixel);
    for (int i = best[p].index; i < min(best[p].index + group_samples, end); ++i) {
      winner = nearer(winner, {squared_distance(map.samples[i], points[p]), i});
    }
    map.store(pixel, winner);
  }
}

template <int group_samples>
class CoarseRun final : public MapRun {
 public:
  CoarseRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : MapRun(std::move(problem), knobs, context, Where::device) {}

 private:
  int threads() const { return knob("block"); }

  void compute(const Map& map, const Chunk& chunk) override {
    const int blocks = divide_up(chunk.pixels(), threads() * pixels_a_thread);
    try_for_four<group_samples><<<blocks, threads(), 0, stream()>>>(map, chunk);
    gpu::check_launch("launching try_for_four");
  }

  Decomposition decompose(Size grid) const override { return in_line(grid, threads(), pixels_a_thread); }
};

}  // namespace

Implementation coarse_implementation() {
  return {.name = "coarse",
          .technique = "Four pixels a thread try every sample, from tiles in shared memory",
          .builds_on = "shared",
          .idea = "four pixels a thread",
          .where = Where::device,
          .speed_rank = 6,
          .knobs = {pixel_block_knob()},
          .sources = {"src/workloads/nearest/impl/coarse.cu", "src/workloads/nearest/model/distance.hpp"},
          .memory_bytes = MapRun::memory_bytes<Where::device>,
          .start = start<CoarseRun<1>>};
}

Implementation grouped_implementation() {
  Implementation grouped = coarse_implementation();
  grouped.name = "grouped";
  grouped.technique = "Four pixels a thread keep the least distance of each 16 samples";
  grouped.builds_on = "coarse";
  grouped.idea = "one comparison for a group of samples";
  grouped.speed_rank = 7;
  grouped.start = start<CoarseRun<16>>;
  return grouped;
}

}  // namespace warpscope::nearest
