// Every pixel still tries every sample, but from tiles of samples in shared memory.
//
// A block loads a tile once, coalesced, and its threads then all read the same word, which is a broadcast. A thread
// keeps four pixels in registers, so each of those reads serves four distances. What is left is arithmetic, and the
// inner loop saves some of that too: it keeps only the least distance of a group of samples, and the winner's number
// is looked up once, at the end.

#include "gpu/check.hpp"
#include "workloads/nearest/impl/implementations.hpp"
#include "workloads/nearest/runs/map_run.hpp"

namespace warpscope::nearest {
namespace {

constexpr int tile_samples = 1024;
constexpr int group_samples = 16;
constexpr int pixels_a_thread = 4;

__global__ void __launch_bounds__(1024) try_tiles_of_samples(Map map, Chunk chunk) {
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

class SharedRun final : public MapRun {
 public:
  SharedRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : MapRun(std::move(problem), knobs, context, Where::device) {}

 private:
  int threads() const { return knob("block"); }

  void compute(const Map& map, const Chunk& chunk) override {
    const int blocks = divide_up(chunk.pixels(), threads() * pixels_a_thread);
    try_tiles_of_samples<<<blocks, threads(), 0, stream()>>>(map, chunk);
    gpu::check_launch("launching try_tiles_of_samples");
  }

  Decomposition decompose(Size grid) const override { return in_line(grid, threads(), pixels_a_thread); }
};

}  // namespace

Implementation shared_implementation() {
  return {.name = "shared",
          .technique = "Four pixels a thread try every sample, from tiles in shared memory",
          .where = Where::device,
          .speed_rank = 5,
          .knobs = {pixel_block_knob()},
          .sources = {"src/workloads/nearest/impl/shared.cu", "src/workloads/nearest/model/distance.hpp"},
          .memory_bytes = MapRun::memory_bytes<Where::device>,
          .start = start<SharedRun>};
}

}  // namespace warpscope::nearest
