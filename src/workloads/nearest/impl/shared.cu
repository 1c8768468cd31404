// Runs kernels/shared.cu.

#include "gpu/check.hpp"
#include "workloads/nearest/impl/implementations.hpp"
#include "workloads/nearest/runs/map_run.hpp"

namespace warpscope::nearest {
namespace teaching::shared {
#include "workloads/nearest/kernels/shared.cu"
}
namespace {

class SharedRun final : public MapRun {
 public:
  SharedRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : MapRun(std::move(problem), knobs, context, Where::device) {}

 private:
  int threads() const { return knob("block"); }

  void compute(const Map& map, const Chunk& chunk) override {
    call_teaching_kernel<float2>(teaching::shared::find_nearest, map, chunk, threads(), stream());
    gpu::check_launch("launching try_tiles");
  }

  Decomposition decompose(Size grid) const override { return in_line(grid, threads()); }
};

}  // namespace

Implementation shared_implementation() {
  return {.name = "shared",
          .technique = "One thread for each pixel tries every sample, from tiles in shared memory",
          .builds_on = "global",
          .idea = "tiles of samples in shared memory",
          .where = Where::device,
          .speed_rank = 5,
          .knobs = {pixel_block_knob()},
          .sources = {"src/workloads/nearest/kernels/shared.cu", "src/workloads/nearest/impl/shared.cu"},
          .memory_bytes = MapRun::memory_bytes<Where::device>,
          .start = start<SharedRun>};
}

}  // namespace warpscope::nearest
