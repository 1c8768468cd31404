// One thread for each ray, which it follows to its end.
//
// The tree is read from global memory, and the walk's stack and the path's faces are local arrays, which live there
// too. Each warp adds up its rays and makes one atomic addition.

#include "gpu/check.hpp"
#include "workloads/rays/impl/implementations.hpp"
#include "workloads/rays/impl/warp_sum.cuh"
#include "workloads/rays/runs/summing_run.hpp"

namespace warpscope::rays {
namespace {

template <class Field>
__global__ void trace_rays(Tile tile) {
  const Shot& shot = tile.shot;
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = index % shot.launch.columns;
  const int row = index / shot.launch.columns + tile.first_row;

  int faces[most_bounces];
  Ray<Field> ray = launch_ray<Field>(shot, column, row);
  // A thread past the last ray stays, with nothing to add: the sum needs the whole warp.
  if (row < tile.end_row) {
    follow(
        ray, shot, shot.waves[0], [&](const Probe& probe) { return nearest_hit(shot.tree, probe); },
        [&](int face) { faces[ray.bounces - 1] = face; });
  }
  if (!__any_sync(~0U, ray.bounces > 0)) return;

  add_warp(tile.sums[0], Sums::of(ray.returned, ray.bounces));
  for (int wave = 1; wave < shot.wave_count; ++wave) {
    add_warp(tile.sums[wave], Sums::of(replay<Field>(shot, wave, column, row, faces, ray.bounces), 0));
  }
}

class GlobalRun final : public GpuRun {
 public:
  using GpuRun::GpuRun;

 private:
  Decomposition decompose(Size grid) const override { return in_line(grid, threads()); }

  void trace(const Tile& tile) override {
    const auto kernel = tile.shot.coating.present ? trace_rays<Complex> : trace_rays<float>;
    kernel<<<divide_up(tile.rays(), threads()), threads(), 0, stream()>>>(tile);
    gpu::check_launch("launching trace_rays");
  }
};

}  // namespace

Implementation global_implementation() {
  return {.name = "global",
          .technique = "One thread for each ray, on global memory",
          .where = Where::device,
          .speed_rank = 7,
          .knobs = {ray_block_knob()},
          .sources = {"src/workloads/rays/impl/global.cu", "src/workloads/rays/model/ray.hpp",
                      "src/workloads/rays/model/tree.hpp"},
          .memory_bytes = SweepRun::memory_bytes<Where::device>,
          .start = start<GlobalRun>};
}

}  // namespace warpscope::rays
