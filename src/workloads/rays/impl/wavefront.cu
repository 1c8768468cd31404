// A wavefront of Thrust algorithms: all rays make their first bounce, then those that are left their second, and so on.
//
// The execution policy says whether it runs on the host or the device, and the bundle's type says how the rays are laid
// out. So this one source gives `thrust`, `thrust-cpu` and `aos`.

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/system/tbb/execution_policy.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include <tuple>
#include <utility>

#include "engine/data/cached_allocator.hpp"
#include "engine/data/for_each.cuh"
#include "engine/model/thrust_twins.hpp"
#include "workloads/rays/impl/bundles.cuh"
#include "workloads/rays/impl/implementations.hpp"
#include "workloads/rays/runs/summing_run.hpp"

namespace warpscope::rays {
namespace {

constexpr int finished = -1;

// The functors that compute are __noinline__. Thrust would otherwise inline each several times, each copy could round
// differently, and a ray's result would depend on its place in the batch.

// Consecutive rays of a tile, numbered from 0. As a functor, it makes the ray of a given number.
struct Batch {
  TraceSetup setup;
  std::int64_t first;  // the number of its first ray in the whole grid

  HOST_DEVICE int column(int i) const { return (first + i) % setup.ray_grid.columns; }
  HOST_DEVICE int row(int i) const { return (first + i) / setup.ray_grid.columns; }
  HOST_DEVICE __noinline__ BundledRay operator()(int i) const { return launch_ray<Complex>(setup, column(i), row(i)); }
};

// Bounces one ray. Returns the ray's number if it goes on, and otherwise `finished`.
template <class Bundle>
struct Bounce {
  TraceSetup setup;
  Bundle bundle;

  HOST_DEVICE __noinline__ int operator()(int i) const {
    BundledRay ray = bundle.load(i);
    const int face = nearest_hit(setup.tree, ray.query()).face;
    if (face < 0 || !bounce(ray, face, setup, setup.waves[0])) return finished;
    bundle.path(i)[(ray.bounces - 1) * bundle.face_stride] = face;
    bundle.store(i, ray);
    return i;
  }
};

struct GoesOn {
  HOST_DEVICE bool operator()(int i) const { return i != finished; }
};

template <class Bundle>
struct Collect {
  Batch batch;
  Bundle bundle;
  int wave;

  HOST_DEVICE __noinline__ Sums operator()(int i) const {
    const BundledRay ray = bundle.load(i);
    if (wave == 0 || ray.bounces == 0) return Sums::of(ray.returned, ray.bounces);
    return Sums::of(replay<Complex>(batch.setup, wave, batch.column(i), batch.row(i), bundle.path(i), ray.bounces,
                                    bundle.face_stride),
                    0);
  }
};

// `live` and `verdicts` are scratch arrays with an int for each ray. `deliver` is called with each frequency's total.
template <class Policy, class Bundle, class Deliver>
void trace_batch(const Policy& policy, const Batch& batch, int count, const Bundle& bundle, int* live, int* verdicts,
                 const Deliver& deliver) {
  const thrust::counting_iterator<int> all(0);
  thrust::transform(policy, all, all + count, bundle.begin(), batch);
  int* live_end = thrust::copy(policy, all, all + count, live);
  for (int bounces_done = 0; bounces_done < batch.setup.bounce_limit && live_end != live; ++bounces_done) {
    int* const verdicts_end = thrust::transform(policy, live, live_end, verdicts, Bounce<Bundle>{batch.setup, bundle});
    live_end = thrust::copy_if(policy, verdicts, verdicts_end, live, GoesOn{});
  }
  for (int wave = 0; wave < batch.setup.wave_count; ++wave) {
    deliver(wave, thrust::transform_reduce(policy, all, all + count, Collect<Bundle>{batch, bundle, wave}, Sums{},
                                           cuda::std::plus<Sums>{}));
  }
}

void add_total(Where where, Sums* to, const Sums& total, const Context& context) {
  for_each(where, 1, 1, context, [=] HOST_DEVICE(std::int64_t, std::int64_t) { *to = *to + total; });
}

constexpr int batch_limit(Where where) { return where == Where::device ? 3 << 18 : 1 << 15; }

std::int64_t batch_bytes(std::int64_t rays, int bounce_limit) {
  return rays * (sizeof(BundledRay) + (bounce_limit + 2) * sizeof(int));
}

template <Where place, class Bundle>
class WavefrontRun final : public SummingRun {
 public:
  WavefrontRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : SummingRun(std::move(problem), knobs, context, place) {}

  static double memory_bytes(const Problem& problem) {
    const RaysProblem& rays = as_rays(problem);
    return SweepRun::memory_bytes<place>(problem) +
           2.0 * batch_bytes(std::min<std::int64_t>(rays.most_rays, batch_limit(place)), rays.bounce_limit);
  }

  Cost cost() const override {
    Cost cost = SweepRun::cost();
    cost.bytes += sizeof(BundledRay) * (3 * problem().items_per_step + 3 * hits_a_direction());
    cost.model += " A ray's " + std::to_string(sizeof(BundledRay)) + " bytes move 3 times, and 3 more for each hit.";
    return cost;
  }

 private:
  // Describes the first algorithm, which makes the rays. The later ones share out only the rays that are left.
  Decomposition decompose(Size grid) const override {
    if (place == Where::host) return undivided(grid, "TBB halves each batch of rays while threads are free");
    Decomposition result = as_launched(grid, first_launch_, first_count_);
    constexpr std::int64_t stride = std::is_same_v<Bundle, ArraysBundle> ? sizeof(Vec3d) : sizeof(BundledRay);
    result.storage = {
        .pitch = grid.width * stride, .unit_bytes = stride, .remark = "its point, if it is in the first batch"};
    return result;
  }

  void trace(const Tile& tile) override {
    const int capacity = round_up(std::min<std::int64_t>(problem().most_rays, batch_limit(place)), 64);
    int* const live = memory_.reserve<int>(place, batch_bytes(capacity, tile.setup.bounce_limit) / sizeof(int));
    int* const verdicts = live + capacity;
    const Bundle bundle(reinterpret_cast<std::byte*>(verdicts + capacity), capacity, tile.setup.bounce_limit);
    const auto deliver = [&](int wave, const Sums& total) { add_total(place, tile.sums + wave, total, context()); };

    for (std::int64_t done = 0; done < tile.rays(); done += capacity) {
      const Batch batch{tile.setup, std::int64_t{tile.first_row} * tile.setup.ray_grid.columns + done};
      const int count = std::min<std::int64_t>(tile.rays() - done, capacity);
      if constexpr (place == Where::device) {
        bool seen = done > 0;
        const gpu::LaunchWatch watch([&](const gpu::Operation& operation) {
          if (!std::exchange(seen, true)) std::tie(first_launch_, first_count_) = std::pair(operation.shape, count);
        });
        trace_batch(thrust::cuda::par_nosync(scratch_).on(stream()), batch, count, bundle, live, verdicts, deliver);
      } else {
        trace_batch(thrust::tbb::par, batch, count, bundle, live, verdicts, deliver);
      }
    }
  }

  Scratch memory_;
  CachedAllocator scratch_;
  gpu::LaunchShape first_launch_;
  int first_count_ = 0;
};

}  // namespace

Implementation thrust_implementation() {
  return {.name = "thrust",
          .technique = "A wavefront of Thrust algorithms on a structure of arrays",
          .where = Where::device,
          .speed_rank = 6,
          .sources = {"src/workloads/rays/impl/wavefront.cu", "src/workloads/rays/impl/bundles.cuh"},
          .memory_bytes = WavefrontRun<Where::device, ArraysBundle>::memory_bytes,
          .start = start<WavefrontRun<Where::device, ArraysBundle>>};
}

Implementation aos_implementation() {
  Implementation aos = thrust_implementation();
  aos.name = "aos";
  aos.technique = "The same wavefront on an array of ray structures";
  aos.speed_rank = 5;
  aos.start = start<WavefrontRun<Where::device, StructuresBundle>>;
  return aos;
}

Implementation thrust_cpu_implementation() {
  return on_host_through_tbb(thrust_implementation(),
                             {.speed_rank = 1,
                              .memory_bytes = WavefrontRun<Where::host, ArraysBundle>::memory_bytes,
                              .start = start<WavefrontRun<Where::host, ArraysBundle>>});
}

}  // namespace warpscope::rays
