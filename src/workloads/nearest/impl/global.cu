// Runs kernels/global.cu.

#include "gpu/check.hpp"
#include "workloads/nearest/impl/implementations.hpp"
#include "workloads/nearest/runs/map_run.hpp"

namespace warpscope::nearest {
namespace teaching::global {
#include "workloads/nearest/kernels/global.cu"
}
namespace {

class GlobalRun final : public MapRun {
 public:
  GlobalRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : MapRun(std::move(problem), knobs, context, Where::device) {}

 private:
  int threads() const { return knob("block"); }

  void compute(const Map& map, const Chunk& chunk) override {
    call_teaching_kernel<float2>(teaching::global::find_nearest, map, chunk, threads(), stream());
    gpu::check_launch("launching try_samples");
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
          .sources = {"src/workloads/nearest/kernels/global.cu", "src/workloads/nearest/impl/global.cu"},
          .memory_bytes = MapRun::memory_bytes<Where::device>,
          .start = start<GlobalRun>};
}

}  // namespace warpscope::nearest
