// One thread for each pixel, which tries every sample straight from global memory.
//
// All threads of a warp want the same sample at the same time, so one cached load serves the 32 of them. Their pixels
// lie along a row, so the two stores at the end are coalesced.

#include "gpu/check.hpp"
#include "workloads/nearest/impl/implementations.hpp"
#include "workloads/nearest/runs/map_run.hpp"

namespace warpscope::nearest {
namespace {

__global__ void try_every_sample(Map map, Chunk chunk) {
  const int pixel = chunk.first_pixel + blockIdx.x * blockDim.x + threadIdx.x;
  if (pixel >= chunk.end_pixel) return;

  const CentredPoint point = map.grid.point(pixel);
  Match best = chunk.so_far(map, pixel);
#pragma unroll 8
  for (int i = chunk.first_sample; i < chunk.end_sample; ++i) {
    best = nearer(best, {squared_distance(map.samples[i], point), i});
  }
  map.store(pixel, best);
}

class GlobalRun final : public MapRun {
 public:
  GlobalRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : MapRun(std::move(problem), knobs, context, Where::device) {}

 private:
  int threads() const { return knob("block"); }

  void compute(const Map& map, const Chunk& chunk) override {
    const int blocks = divide_up(chunk.pixels(), threads());
    try_every_sample<<<blocks, threads(), 0, stream()>>>(map, chunk);
    gpu::check_launch("launching try_every_sample");
  }

  Decomposition decompose(Size grid) const override { return in_line(grid, threads()); }
};

}  // namespace

Implementation global_implementation() {
  return {.name = "global",
          .technique = "One thread for each pixel tries every sample, from global memory",
          .where = Where::device,
          .speed_rank = 4,
          .knobs = {pixel_block_knob()},
          .sources = {"src/workloads/nearest/impl/global.cu", "src/workloads/nearest/model/distance.hpp"},
          .memory_bytes = MapRun::memory_bytes<Where::device>,
          .start = start<GlobalRun>};
}

}  // namespace warpscope::nearest
