// Kernels that take many directions at once and walk a tree of oriented boxes.
//
// In survey_patches, each thread walks the tree with one beam for a patch of 8×4 rays, and queues the patch with the
// few faces that its rays can hit first. In trace_patches, each warp draws patches from the queue and gives each ray a
// lane, so a patch with long paths, as in a duct, does not hold up a whole block. A warp's running sum stays in
// registers, and no ray is written to memory unless further waves need its path. A small launch leaves its longest
// paths to finish_rays: see stragglers.cuh.

#include <algorithm>
#include <climits>

#include "gpu/check.hpp"
#include "workloads/rays/impl/implementations.hpp"
#include "workloads/rays/impl/patch.hpp"
#include "workloads/rays/impl/stragglers.cuh"
#include "workloads/rays/runs/results.hpp"
#include "workloads/rays/runs/spectrum.cuh"
#include "workloads/rays/runs/summing_run.hpp"
#include "workloads/rays/runs/warp_sum.cuh"

namespace warpscope::rays {
namespace {

struct Policy {
  static constexpr int threads = 128;
  // A surveying warp takes a square of 32×32 rays, and its block four such squares side by side.
  static constexpr int patches_across_a_warp = 4;
  static constexpr int patches_across = 16;
  static constexpr int patches_down = 8;
  // The nodes and faces that a beam may visit before it gives up. A launch of few patches takes as long as its slowest
  // beam and gains little from thorough surveys, so it has a smaller budget.
  static constexpr int visit_budget = 96;
  static constexpr int small_visit_budget = 16;
  static constexpr int few_patches = 50'000;
  static constexpr int bounces_before_setting_aside = 4;
  // With more stragglers than this, there are enough to give each only a lane.
  static constexpr unsigned few_stragglers = 16'384;
  static constexpr int straggler_blocks_resident = 6;
  static constexpr unsigned quick_patches_a_draw = 4;
  // The queue is allocated in large steps. Slices grow, and it would otherwise be reallocated for each of them.
  static constexpr int patches_allocated_together = 1 << 19;
};

// The surveyed patches. Slow ones, whose rays must walk the tree, are stored from the front of the array, and quick
// ones from the back. The slow ones are drawn first, so that the quick ones fill the gaps at the end of the launch.
// Among the slow ones the last to be added goes first: a patch that took long to survey tends to take long to trace.
struct Queue {
  struct Counts {
    unsigned slow;
    unsigned quick;
    unsigned drawn;
    Stragglers::Counts stragglers;
  };
  Patch* patches;
  unsigned capacity;
  Counts* counts;

  // Where the patch that is drawn `index`th lies.
  HOST_DEVICE unsigned place_of(unsigned index, unsigned slow) const {
    return index < slow ? slow - 1 - index : capacity - 1 - (index - slow);
  }

  // Adds the patch unless it is empty, with one atomic for the warp's slow patches and one for its quick ones. Every
  // lane of the warp must call this.
  __device__ void add(const Patch& patch, bool quick) const {
    const unsigned lane = threadIdx.x % 32;
    const unsigned alike = __match_any_sync(~0U, patch.count == 0 ? 2 : quick);
    if (patch.count == 0) return;
    const unsigned before = __popc(alike & ((1U << lane) - 1));
    unsigned index = before == 0 ? atomicAdd(quick ? &counts->quick : &counts->slow, __popc(alike)) : 0;
    index = __shfl_sync(alike, index, __ffs(alike) - 1) + before;
    patches[quick ? capacity - 1 - index : index] = patch;
  }
};

// blockIdx.x numbers the blocks of patches in reading order, starting at `first_row`. blockIdx.y is the direction.
__global__ __launch_bounds__(Policy::threads) void survey_patches(DirectionGroup group,
                                                                  const OrientedNode* __restrict__ nodes, int first_row,
                                                                  int end_row, unsigned blocks_across, int visit_budget,
                                                                  Queue queue) {
  constexpr int across = Policy::patches_across_a_warp;
  const int lane = threadIdx.x % 32;
  const TraceSetup& setup = group.setups[blockIdx.y];
  Patch patch{};
  patch.direction = blockIdx.y;
  patch.column =
      (blockIdx.x % blocks_across * Policy::patches_across + threadIdx.x / 32 * across + lane % across) * patch_width;
  patch.row = (blockIdx.x / blocks_across * Policy::patches_down + lane / across) * patch_height + first_row;
  const bool on_grid = patch.column < setup.ray_grid.columns && patch.row < min(end_row, setup.ray_grid.rows);
  const bool quick = on_grid && survey(patch, setup, nodes, visit_budget);
  queue.add(patch, quick);
}

// Adds up a patch's rays across the warp, and returns part number `lane` of their Sums. A patch always has the same
// rays in the same lanes, so adding them in float still gives the same result every time.
__device__ Fixed patch_sum(const Returned& returned, int bounces = 0, bool is_cut_off = false) {
  float parts[Sums::size];
  for (int i = 0; i < channels; ++i) {
    parts[2 * i] = returned.channel[i].re * fixed_one;
    parts[2 * i + 1] = returned.channel[i].im * fixed_one;
  }
  parts[Sums::rays_that_hit] = bounces > 0 ? 1 : 0;
  parts[Sums::hits] = bounces;
  parts[Sums::cut_off] = is_cut_off ? fixed_one : 0;
  return std::llrint(warp_sum(parts));
}

__device__ void add_part(Sums& total, Fixed part) {
  if (threadIdx.x % 32 < Sums::size && part != 0) atomicAdd(&total.part[threadIdx.x % 32], part);
}

// The compiler caps the registers so that `resident` blocks fit on a multiprocessor.
template <class Scalar, bool one_wave, int resident, bool is_small = false>
__global__ __launch_bounds__(Policy::threads, resident) void trace_patches(DirectionGroup group,
                                                                           const OrientedNode* __restrict__ nodes,
                                                                           const Face* __restrict__ faces, Queue queue,
                                                                           Stragglers stragglers) {
  const int lane = threadIdx.x % 32;
  const unsigned slow = queue.counts->slow;
  const unsigned queued = slow + queue.counts->quick;
  constexpr bool has_spectrum = !one_wave && std::is_same_v<Scalar, float>;
  constexpr bool replays = !one_wave && !has_spectrum;
  Spectrum spectrum = Spectrum::of_warp<has_spectrum, Policy::threads>();
  Fixed own_part = 0;
  int direction = 0;
  for (unsigned index = 0, end = 0;; ++index) {
    if (index == end) {
      // Drawing several patches at once means fewer atomics on the counter, and drawing one evens out the load.
      const unsigned draw = index < slow ? 1 : Policy::quick_patches_a_draw;
      if (lane == 0) index = atomicAdd(&queue.counts->drawn, draw);
      index = __shfl_sync(~0U, index, 0);
      end = index + draw;
    }
    if (index >= queued) break;

    const Patch& patch = queue.patches[queue.place_of(index, slow)];
    if (patch.direction != direction) {
      add_part(*group.surface_sums(direction), own_part);
      own_part = 0;
      direction = patch.direction;
    }
    const TraceSetup& setup = group.setups[direction];
    const int column = patch.column + lane % patch_width;
    const int row = patch.row + lane / patch_width;
    [[maybe_unused]] int path[replays ? most_bounces : 1];
    Ray<Scalar> ray = launch_ray<Scalar>(setup, column, row);
    const bool may_set_aside = is_small && index < slow && slow <= Stragglers::most_patches;
    const int limit = may_set_aside ? min(stragglers.after_bounces, setup.bounce_limit) : setup.bounce_limit;
    const bool on_grid = column < setup.ray_grid.columns && row < setup.ray_grid.rows;
    if constexpr (has_spectrum) {
      spectrum.turn_to(setup, group.surface_sums(direction));
      spectrum.follow(ray, on_grid ? limit : 0, PatchFinder(patch, nodes, faces));
    } else if (on_grid) {
      follow(ray, setup, setup.waves[0], limit, PatchFinder(patch, nodes, faces),
             [&](int face) { path[replays ? ray.bounces - 1 : 0] = face; });
    }
    if constexpr (is_small) {
      if (const unsigned going_on = __ballot_sync(~0U, ray.bounces == limit && limit < setup.bounce_limit)) {
        stragglers.add(ray, direction, going_on);
        continue;
      }
    }
    own_part += patch_sum(ray.returned, ray.bounces, ray.bounces == setup.bounce_limit);
    for (int wave = 1; replays && wave < group.wave_count; ++wave) {
      add_part(group.surface_sums(direction)[wave],
               patch_sum(replay<Scalar>(setup, wave, column, row, path, ray.bounces)));
    }
  }
  add_part(*group.surface_sums(direction), own_part);
  spectrum.flush();
}

__global__ __launch_bounds__(straggler_threads,
                             Policy::straggler_blocks_resident) void finish_rays(DirectionGroup group,
                                                                                 const OrientedNode* __restrict__ nodes,
                                                                                 const Face* __restrict__ faces,
                                                                                 Stragglers stragglers) {
  __shared__ WarpStack stacks[straggler_threads / 32];
  const unsigned count = stragglers.counts->rays;
  const unsigned lanes_a_ray = count <= Policy::few_stragglers ? 32 : 1;
  const auto find = [&](const RayQuery& query) {
    return lanes_a_ray == 1 ? nearest_hit(nodes, faces, query)
                            : nearest_hit_by_warp(nodes, faces, query, stacks[threadIdx.x / 32]);
  };
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned index = thread / lanes_a_ray; index < count; index += gridDim.x * blockDim.x / lanes_a_ray) {
    Stragglers::SetAside& patch = stragglers.patches[stragglers.rays[index] / 32];
    const TraceSetup& setup = group.setups[patch.direction];
    Ray<float> ray = patch.rays[stragglers.rays[index] % 32];
    follow(ray, setup, setup.waves[0], find, [](int) {});
    if (thread % lanes_a_ray == 0) patch.rays[stragglers.rays[index] % 32] = ray;
  }
}

// The rays are added up in the lanes that they had in trace_patches, so setting a patch aside does not change its sum.
__global__ void sum_stragglers(DirectionGroup group, Stragglers stragglers) {
  const unsigned warps = gridDim.x * blockDim.x / 32;
  for (unsigned i = (blockIdx.x * blockDim.x + threadIdx.x) / 32; i < stragglers.counts->patches; i += warps) {
    const int direction = stragglers.patches[i].direction;
    const Ray<float>& ray = stragglers.patches[i].rays[threadIdx.x % 32];
    add_part(*group.surface_sums(direction),
             patch_sum(ray.returned, ray.bounces, ray.bounces == group.setups[direction].bounce_limit));
  }
}

class TunedRun final : public GpuRun {
 public:
  TunedRun(std::shared_ptr<const Problem> any_problem, const Values& knobs, Context& context)
      : GpuRun(std::move(any_problem), knobs, context), nodes_(oriented_nodes()) {}

  static double memory_bytes(const Problem& problem) {
    const RaysProblem& rays = as_rays(problem);
    const std::int64_t together = std::min<std::int64_t>(rays.directions(), int{most_directions});
    const std::int64_t launched = std::min(together * rays.most_rays, largest_tile(rays));
    const double patches = round_up(divide_up(launched, warp_threads), Policy::patches_allocated_together);
    const double set_aside = room_for_stragglers(divide_up(launched, warp_threads));
    return SummingRun::memory_bytes<Where::device, true>(problem) + patches * sizeof(Patch) +
           set_aside * (sizeof(Stragglers::SetAside) + warp_threads * sizeof(unsigned));
  }

  std::vector<KernelArray> arrays() const override {
    std::vector<KernelArray> all = GpuRun::arrays();
    all.push_back({patches_array, queue_.patches, queue_.capacity * std::int64_t{sizeof(Patch)}});
    return all;
  }

  std::uint32_t queue_entry_near(Point ray) const override {
    Queue::Counts counts{};
    std::vector<Patch> patches(queue_.capacity);
    context().copy(Where::device, &counts, queue_.counts, sizeof counts);
    context().copy(Where::device, patches.data(), queue_.patches, std::ssize(patches) * sizeof(Patch));
    context().finish(Where::device);
    const auto distance = [&](unsigned entry) {
      const Patch& patch = patches[queue_.place_of(entry, counts.slow)];
      return std::pair(patch.direction, std::hypot(patch.column + (patch_width - 1) / 2.0 - ray.x,
                                                   patch.row + (patch_height - 1) / 2.0 - ray.y));
    };
    unsigned nearest = 0;
    for (unsigned entry = 1; entry < counts.slow + counts.quick; ++entry) {
      if (distance(entry) < distance(nearest)) nearest = entry;
    }
    return nearest;
  }

 private:
  static std::int64_t room_for_stragglers(std::int64_t patches) {
    return std::min<std::int64_t>(round_up(patches, 1024), Stragglers::most_patches);
  }

  Decomposition decompose(Size grid) const override {
    Decomposition result = in_blocks(grid, {patch_width, patch_height});
    result.block_name = "patch";
    result.summary = "patches of " + to_text(Size{patch_width, patch_height}) + " rays, which warps draw from a queue";
    return result;
  }

  Grain grain() const override { return {patch_height, most_directions_together()}; }

  void trace(const Tile& tile) override { launch_kernels(direction_group(1), tile.first_row, tile.end_row); }

  void trace_directions(int count, double* rows) override {
    const DirectionGroup together = direction_group(count);
    clear_sums(together);
    launch_kernels(together, 0, INT_MAX);
    finish(together, rows);
  }

  void launch_kernels(const DirectionGroup& group, int first_row, int end_row) {
    Size most;
    std::int64_t patches = 0;
    for (int i = 0; i < group.count; ++i) {
      const RayGrid each = problem().ray_grid(step() + i);
      const Size own{divide_up(each.columns, patch_width),
                     divide_up(std::min(each.rows, end_row) - first_row, patch_height)};
      most = {std::max(most.width, own.width), std::max(most.height, own.height)};
      patches += own.width * own.height;
    }
    queue_ = {patches_.reserve<Patch>(Where::device, round_up(patches, Policy::patches_allocated_together)),
              static_cast<unsigned>(patches), counts_.data<Queue::Counts>()};
    gpu::fill(counts_.data(), 0, counts_.bytes(), context().stream());

    const unsigned across = divide_up(most.width, Policy::patches_across);
    const dim3 grid(across * divide_up(most.height, Policy::patches_down), group.count);
    const bool is_small = patches < Policy::few_patches;
    int visit_budget = is_small ? Policy::small_visit_budget : Policy::visit_budget;
    survey_patches<<<grid, Policy::threads, 0, stream()>>>(group, nodes_, first_row, end_row, across, visit_budget,
                                                           queue_);
    gpu::check_launch("launching survey_patches");

    trace_queue(group, patches, is_small);
  }

  void trace_queue(const DirectionGroup& group, std::int64_t patches, bool is_small) {
    // Further waves and complex fields both need as many registers as a thread can have with four resident blocks.
    const TraceSetup setup = trace_setup({});
    const bool plain = group.wave_count == 1 && setup.is_basic;
    const std::int64_t resident = plain ? knobs().integer("resident") : 4;
    auto kernel = setup.is_basic ? trace_patches<float, false, 4> : trace_patches<Complex, false, 4>;
    if (plain && resident == 4) kernel = trace_patches<float, true, 4>;
    if (plain && resident == 5) kernel = trace_patches<float, true, 5>;
    if (plain && resident == 6) kernel = trace_patches<float, true, 6>;
    if (plain && resident == 8) kernel = trace_patches<float, true, 8>;
    Stragglers stragglers{};
    if (plain && is_small) {
      kernel = trace_patches<float, true, 6, true>;
      const std::int64_t room = room_for_stragglers(patches);
      stragglers = {set_aside_.reserve<Stragglers::SetAside>(Where::device, room),
                    straggler_list_.reserve<unsigned>(Where::device, room * warp_threads), &queue_.counts->stragglers,
                    Policy::bounces_before_setting_aside};
    }
    const auto blocks_for = [&](std::int64_t blocks_resident) -> unsigned {
      return std::min(divide_up(patches, Policy::threads / 32), blocks_resident * context().device().multiprocessors);
    };
    {
      const gpu::DrawsFromQueue note(&queue_.counts->drawn);
      kernel<<<blocks_for(resident), Policy::threads, 0, stream()>>>(group, nodes_, setup.tree.faces, queue_,
                                                                     stragglers);
      gpu::check_launch("launching trace_patches");
    }
    if (stragglers.patches == nullptr) return;
    finish_rays<<<blocks_for(Policy::straggler_blocks_resident), straggler_threads, 0, stream()>>>(
        group, nodes_, setup.tree.faces, stragglers);
    sum_stragglers<<<blocks_for(1), straggler_threads, 0, stream()>>>(group, stragglers);
    gpu::check_launch("launching finish_rays");
  }

  const OrientedNode* nodes_;
  Scratch patches_;
  Scratch set_aside_;
  Scratch straggler_list_;
  Queue queue_{};  // of the latest launch
  gpu::Buffer counts_{sizeof(Queue::Counts)};
};

}  // namespace

Implementation tuned_implementation() {
  return {.name = "tuned",
          .technique = "A beam surveys each patch of rays, and warps draw the patches from a queue",
          .builds_on = "directions",
          .idea = "a beam that surveys each patch, and a queue of patches",
          .where = Where::device,
          .speed_rank = 9,
          .knobs = {{.name = "resident",
                     .label = "Resident",
                     .help = "The blocks on each multiprocessor, for metal at one frequency. More hide latency, but "
                             "leave each thread fewer registers",
                     .initial = std::int64_t{6},
                     .unit = "blocks",
                     .choices = {"4", "5", "6", "8"}}},
          .sources = {"src/workloads/rays/impl/tuned.cu", "src/workloads/rays/impl/patch.hpp",
                      "src/workloads/rays/impl/stragglers.cuh", "src/workloads/rays/model/oriented_tree.hpp",
                      "src/workloads/rays/runs/warp_sum.cuh", "src/workloads/rays/runs/spectrum.cuh"},
          .memory_bytes = TunedRun::memory_bytes,
          .start = start<TunedRun>};
}

}  // namespace warpscope::rays
