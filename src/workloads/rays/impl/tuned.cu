// One fused kernel, with warps that stay.
//
// A warp takes a patch of 8×4 rays, which walk the same nodes far more often than a row of 32 does. It draws patches
// from a queue, so one that meets a duct holds up no block. Its sum stays in a register, and no ray is written anywhere
// unless more frequencies need its path.

#include <algorithm>

#include "gpu/check.hpp"
#include "workloads/rays/impl/warp_sum.cuh"
#include "workloads/rays/implementations.hpp"
#include "workloads/rays/summing_run.hpp"

namespace warpscope::rays {
namespace {

struct Policy {
  static constexpr int patch_width = 8;
  static constexpr int patch_height = 4;
  static constexpr int threads = 128;
  static constexpr int most_patches_a_draw = 8;
};

struct Queue {
  unsigned* drawn;
  unsigned patches;
  unsigned across;
  unsigned patches_a_draw;
};

// `resident` blocks must fit a multiprocessor, which caps the registers.
template <class Field, bool one_frequency, int resident>
__global__ __launch_bounds__(Policy::threads, resident) void trace_patches(Tile tile, Queue queue) {
  const Shot& shot = tile.shot;
  const int lane = threadIdx.x % 32;
  Fixed own_part = 0;
  for (unsigned patch = 0, end = 0;; ++patch) {
    if (patch == end) {
      if (lane == 0) patch = atomicAdd(queue.drawn, queue.patches_a_draw);
      patch = __shfl_sync(~0U, patch, 0);
      end = patch + queue.patches_a_draw;
    }
    if (patch >= queue.patches) break;

    const int column = patch % queue.across * Policy::patch_width + lane % Policy::patch_width;
    const int row = patch / queue.across * Policy::patch_height + lane / Policy::patch_width + tile.first_row;
    int faces[one_frequency ? 1 : most_bounces];
    Ray<Field> ray = launch_ray<Field>(shot, column, row);
    if (column < shot.launch.columns && row < tile.end_row) {
      follow(
          ray, shot, shot.waves[0], [&](const Probe& probe) { return nearest_hit(shot.tree, probe); },
          [&](int face) { faces[one_frequency ? 0 : ray.bounces - 1] = face; });
    }
    if (!__any_sync(~0U, ray.bounces > 0)) continue;

    own_part += warp_sum(Sums::of(ray.returned, ray.bounces));
    for (int wave = 1; !one_frequency && wave < shot.wave_count; ++wave) {
      add_warp(tile.sums[wave], Sums::of(replay<Field>(shot, wave, column, row, faces, ray.bounces), 0));
    }
  }
  if (lane < Sums::size && own_part != 0) atomicAdd(&tile.sums[0].part[lane], own_part);
}

class TunedRun final : public GpuRun {
 public:
  using GpuRun::GpuRun;

 private:
  Division divide(Size grid) const override {
    Division result = in_blocks(grid, {Policy::patch_width, Policy::patch_height});
    result.block_name = "patch";
    result.summary = "patches of " + to_text(Size{Policy::patch_width, Policy::patch_height}) +
                     " rays, which warps draw from a queue";
    return result;
  }

  void trace(const Tile& tile) override {
    using Kernel = void (*)(Tile, Queue);
    // Replaying a path, and complex fields, need all the registers that four blocks leave.
    const bool plain = tile.shot.wave_count == 1 && !tile.shot.coating.present;
    const std::int64_t resident = plain ? knobs().integer("resident") : 4;
    Kernel kernel = tile.shot.coating.present ? trace_patches<Complex, false, 4> : trace_patches<float, false, 4>;
    if (plain && resident == 4) kernel = trace_patches<float, true, 4>;
    if (plain && resident == 5) kernel = trace_patches<float, true, 5>;
    if (plain && resident == 8) kernel = trace_patches<float, true, 8>;

    constexpr int warps_a_block = Policy::threads / 32;
    const auto across = static_cast<unsigned>(divide_up(tile.shot.launch.columns, Policy::patch_width));
    const auto patches = static_cast<unsigned>(across * divide_up(tile.end_row - tile.first_row, Policy::patch_height));
    const auto blocks = static_cast<unsigned>(
        std::min<std::int64_t>(divide_up(patches, warps_a_block), resident * context().device().multiprocessors));
    // Long draws spare the queue's counter, but each warp needs many for the load to even out.
    const unsigned patches_a_draw =
        std::clamp<unsigned>(patches / (blocks * warps_a_block * 32), 1, Policy::most_patches_a_draw);

    gpu::fill(drawn_.data(), 0, drawn_.bytes(), context().stream());
    kernel<<<blocks, Policy::threads, 0, stream()>>>(tile, {drawn_.data<unsigned>(), patches, across, patches_a_draw});
    gpu::check_launch("launching trace_patches");
  }

  gpu::Buffer drawn_{sizeof(unsigned)};
};

}  // namespace

Implementation tuned_implementation() {
  return {.name = "tuned",
          .technique = "One fused kernel, whose warps draw square patches of rays from a queue",
          .where = Where::device,
          .speed_rank = 9,
          .knobs = {{.name = "resident",
                     .label = "Resident",
                     .help = "The blocks on each multiprocessor, for metal at one frequency. More hide latency, but "
                             "leave each thread fewer registers",
                     .initial = std::int64_t{5},
                     .unit = "blocks",
                     .choices = {"4", "5", "8"}}},
          .sources = {"src/workloads/rays/impl/tuned.cu", "src/workloads/rays/impl/warp_sum.cuh"},
          .memory_bytes = SweepRun::memory_bytes<Where::device>,
          .start = start<TunedRun>};
}

}  // namespace warpscope::rays
