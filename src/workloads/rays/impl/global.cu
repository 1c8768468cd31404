// One thread for each ray, which it follows through all its bounces.
//
// The tree is read from global memory. The traversal stack and the path's faces are local arrays, which live in device
// memory too. Each warp adds up its rays' sums before it adds them atomically to the total.

#include "gpu/check.hpp"
#include "workloads/rays/impl/implementations.hpp"
#include "workloads/rays/impl/warp_sum.cuh"
#include "workloads/rays/runs/summing_run.hpp"

namespace warpscope::rays {
namespace {

template <class Scalar>
__global__ void trace_rays(Tile tile) {
  const TraceSetup& setup = tile.setup;
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = index % setup.ray_grid.columns;
  const int row = index / setup.ray_grid.columns + tile.first_row;

  int faces[most_bounces];
  Ray<Scalar> ray = launch_ray<Scalar>(setup, column, row);
  // A thread past the last ray must not return yet, because the sum needs the whole warp. It adds nothing.
  if (row < tile.end_row) {
    follow(
        ray, setup, setup.waves[0], [&](const RayQuery& query) { return nearest_hit(setup.tree, query); },
        [&](int face) { faces[ray.bounces - 1] = face; });
  }
  if (!__any_sync(~0U, ray.bounces > 0)) return;

  add_warp(tile.sums[0], Sums::of(ray.returned, ray.bounces));
  for (int wave = 1; wave < setup.wave_count; ++wave) {
    add_warp(tile.sums[wave], Sums::of(replay<Scalar>(setup, wave, column, row, faces, ray.bounces), 0));
  }
}

class GlobalRun final : public GpuRun {
 public:
  using GpuRun::GpuRun;

 private:
  Decomposition decompose(Size grid) const override { return in_line(grid, threads()); }

  void trace(const Tile& tile) override {
    const auto kernel = tile.setup.coating.present ? trace_rays<Complex> : trace_rays<float>;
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
