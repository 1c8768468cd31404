// Runs kernels/thrust.cu. Only the execution policy says where, so this one source is both `thrust` and `thrust-cpu`.

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/system/tbb/execution_policy.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include "engine/model/thrust_twins.hpp"
#include "workloads/nearest/impl/implementations.hpp"
#include "workloads/nearest/runs/map_run.hpp"

namespace warpscope::nearest {
namespace teaching::with_thrust {
#include "workloads/nearest/kernels/thrust.cu"
}
namespace {

template <Where place>
class ThrustRun final : public MapRun {
 public:
  ThrustRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : MapRun(std::move(problem), knobs, context, place) {}

 private:
  template <class Policy>
  void map_pixels(const Policy& policy, const Map& map, const Chunk& chunk) const {
    call_teaching_kernel<float2>(teaching::with_thrust::find_nearest<Policy>, map, chunk, policy);
  }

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
          .technique = "A transform over the pixels, with a transform_reduce inside it",
          .builds_on = "global",
          .idea = "Thrust in place of a kernel",
          .where = Where::device,
          .speed_rank = 3,
          .sources = {"src/workloads/nearest/kernels/thrust.cu", "src/workloads/nearest/impl/thrust.cu"},
          .memory_bytes = MapRun::memory_bytes<Where::device>,
          .start = start<ThrustRun<Where::device>>};
}

Implementation thrust_cpu_implementation() {
  return on_host_through_tbb(
      thrust_implementation(),
      {.speed_rank = 1, .memory_bytes = MapRun::memory_bytes<Where::host>, .start = start<ThrustRun<Where::host>>});
}

}  // namespace warpscope::nearest
