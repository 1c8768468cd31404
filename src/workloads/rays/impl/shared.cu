// Like `global`, but with the traversal stacks and the partial sums in shared memory.
//
// A thread's stack entries lie a block's width apart, so each thread stays in its own bank, however deep its
// neighbours' stacks are. A block loops over many rays, and adds its sums to global memory once, at its end.

#include <algorithm>

#include "gpu/check.hpp"
#include "workloads/rays/impl/implementations.hpp"
#include "workloads/rays/impl/warp_sum.cuh"
#include "workloads/rays/runs/summing_run.hpp"

namespace warpscope::rays {
namespace {

constexpr int most_staged_waves = 128;  // further frequencies go straight to global memory

template <class Scalar>
__global__ void trace_staged(Tile tile, int staged_waves) {
  extern __shared__ Sums partial[];
  Link* const stack = reinterpret_cast<Link*>(partial + staged_waves) + threadIdx.x;
  for (int wave = threadIdx.x; wave < staged_waves; wave += blockDim.x) partial[wave] = {};
  __syncthreads();

  const TraceSetup& setup = tile.setup;
  for (unsigned first = blockIdx.x * blockDim.x; first < tile.rays(); first += gridDim.x * blockDim.x) {
    const int column = (first + threadIdx.x) % setup.ray_grid.columns;
    const int row = (first + threadIdx.x) / setup.ray_grid.columns + tile.first_row;
    int faces[most_bounces];
    Ray<Scalar> ray = launch_ray<Scalar>(setup, column, row);
    if (row < tile.end_row) {
      follow(
          ray, setup, setup.waves[0],
          [&](const RayQuery& query) { return nearest_hit(setup.tree, query, stack, blockDim.x); },
          [&](int face) { faces[ray.bounces - 1] = face; });
    }
    if (!__any_sync(~0U, ray.bounces > 0)) continue;

    add_warp(partial[0], Sums::of(ray.returned, ray.bounces));
    for (int wave = 1; wave < setup.wave_count; ++wave) {
      add_warp(wave < staged_waves ? partial[wave] : tile.sums[wave],
               Sums::of(replay<Scalar>(setup, wave, column, row, faces, ray.bounces), 0));
    }
  }

  __syncthreads();
  for (int wave = threadIdx.x; wave < staged_waves; wave += blockDim.x) partial[wave].add_to(tile.sums[wave]);
}

class SharedRun final : public GpuRun {
 public:
  using GpuRun::GpuRun;

 private:
  static constexpr int rays_a_thread = 4;

  Decomposition decompose(Size grid) const override {
    return in_strides(grid, divide_up(grid.width * grid.height, rays_a_thread * threads()), threads());
  }

  void trace(const Tile& tile) override {
    const int staged_waves = std::min(tile.setup.wave_count, most_staged_waves);
    const std::size_t bytes = staged_waves * sizeof(Sums) + (problem().geometry->depth + 1) * threads() * sizeof(Link);
    const auto kernel = tile.setup.coating.present ? trace_staged<Complex> : trace_staged<float>;
    kernel<<<divide_up(tile.rays(), rays_a_thread * threads()), threads(), bytes, stream()>>>(tile, staged_waves);
    gpu::check_launch("launching trace_staged");
  }
};

}  // namespace

Implementation shared_implementation() {
  return {.name = "shared",
          .technique = "The walks' stacks and the partial sums in shared memory",
          .where = Where::device,
          .speed_rank = 8,
          .knobs = {ray_block_knob()},
          .sources = {"src/workloads/rays/impl/shared.cu", "src/workloads/rays/model/tree.hpp"},
          .memory_bytes = SweepRun::memory_bytes<Where::device>,
          .start = start<SharedRun>};
}

}  // namespace warpscope::rays
