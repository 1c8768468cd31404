// Two nested Thrust algorithms, and no kernel of our own.
//
// A zip iterator pairs each sample with its number, and a transform iterator turns that into a distance as it is read.
// So (Kx - X)² + (Ky - Y)² is fused into the reduction, and the matrix of all distances is never stored. Another zip
// iterator takes each result apart into the two arrays. Only the execution policy says where all this runs, so this one
// source is both `thrust` and `thrust-cpu`.

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/system/tbb/execution_policy.h>
#include <thrust/transform.h>

#include "engine/model/thrust_twins.hpp"
#include "workloads/nearest/impl/implementations.hpp"
#include "workloads/nearest/runs/map_run.hpp"

namespace warpscope::nearest {
namespace {

struct DistanceFrom {
  CentredPoint point;

  __host__ __device__ Match operator()(thrust::tuple<CentredPoint, int> sample) const {
    return {squared_distance(thrust::get<0>(sample), point), thrust::get<1>(sample)};
  }
};

struct Nearer {
  __host__ __device__ Match operator()(Match earlier, Match later) const { return nearer(earlier, later); }
};

struct NearestSample {
  Map map;
  Chunk chunk;

  __host__ __device__ thrust::tuple<float, int> operator()(int pixel) const {
    const auto numbered = thrust::make_zip_iterator(map.samples, thrust::counting_iterator<int>(0));
    const auto matches = thrust::make_transform_iterator(numbered, DistanceFrom{map.grid.point(pixel)});
    // The pixels give enough parallelism, so each pixel's reduction runs in one thread, in the samples' order.
    const Match best = thrust::reduce(thrust::seq, matches + chunk.first_sample, matches + chunk.end_sample,
                                      chunk.so_far(map, pixel), Nearer{});
    return {best.squared, best.index};
  }
};

template <class Policy>
void map_pixels(const Policy& policy, const Map& map, const Chunk& chunk) {
  const thrust::counting_iterator<int> first(chunk.first_pixel);
  thrust::transform(policy, first, first + chunk.pixels(),
                    thrust::make_zip_iterator(map.squared, map.index) + chunk.first_pixel, NearestSample{map, chunk});
}

template <Where place>
class ThrustRun final : public MapRun {
 public:
  ThrustRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : MapRun(std::move(problem), knobs, context, place) {}

 private:
  void compute(const Map& map, const Chunk& chunk) override {
    if constexpr (place == Where::device) {
      const gpu::LaunchWatch watch(launched_);
      launched_pixels_ = chunk.pixels();
      // The plain `par` would make the host wait after every call. transform needs no scratch memory.
      map_pixels(thrust::cuda::par_nosync.on(stream()), map, chunk);
    } else {
      map_pixels(thrust::tbb::par, map, chunk);
    }
  }

  // Thrust chooses the blocks, so the window shows those that it was seen to launch.
  Decomposition decompose(Size grid) const override {
    if (place == Where::host) return undivided(grid, "TBB halves the range of pixels while threads are free");
    return as_launched(grid, launched_, launched_pixels_);
  }

  gpu::LaunchShape launched_;
  std::int64_t launched_pixels_ = 0;
};

}  // namespace

Implementation thrust_implementation() {
  return {.name = "thrust",
          .technique = "A reduction for each pixel, fused through zip and transform iterators",
          .where = Where::device,
          .speed_rank = 3,
          .sources = {"src/workloads/nearest/impl/thrust.cu", "src/workloads/nearest/model/distance.hpp"},
          .memory_bytes = MapRun::memory_bytes<Where::device>,
          .start = start<ThrustRun<Where::device>>};
}

Implementation thrust_cpu_implementation() {
  return on_host_through_tbb(
      thrust_implementation(),
      {.speed_rank = 1, .memory_bytes = MapRun::memory_bytes<Where::host>, .start = start<ThrustRun<Where::host>>});
}

}  // namespace warpscope::nearest
