// The host code of `sparse`: it launches the kernel in sparse_kernel.cuh once for each pass.

#include <fmt/format.h>

#include "workloads/life/impl/implementations.hpp"
#include "workloads/life/impl/sparse_run.hpp"
#include "workloads/life/model/embedded.hpp"
#include "workloads/life/rules/circuit.hpp"

namespace warpscope::life {

gpu::KernelSource tile_kernel_source(const Rule& rule) {
  return {embedded_files(), "src/workloads/life/impl/sparse_kernel.cuh",
          fmt::format("warpscope::life::step_tiles<{}, {}>", logic_name(stored_rule(rule, 0)),
                      logic_name(stored_rule(rule, 1)))};
}

namespace {

class SparseGpuRun final : public SparseRun {
 public:
  SparseGpuRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : SparseRun(std::move(problem), knobs, context, Where::device) {}

 private:
  bool ready() override {
    if (compiled_for_ != problem().rule) {
      compiled_for_ = problem().rule;
      source_ = tile_kernel_source(problem().rule);
      kernel_.reset();
    }
    if (kernel_) return true;
    kernel_ = context().kernels().request(source_);
    if (kernel_)
      most_blocks_ = std::int64_t{kernel_->resident_blocks(tile_threads)} * context().device().multiprocessors;
    return kernel_ != nullptr;
  }

  // The warps stride over the list of due tiles, so any grid is correct, and an estimate of the list's length is
  // enough.
  void launch(TilePass pass, std::int64_t likely_tiles, Parts /*parts*/) override {
    const std::int64_t blocks = divide_up(2 * likely_tiles + 64, tile_threads / warp_threads);
    kernel_->launch(std::min(blocks, most_blocks_), tile_threads, &pass, context().stream());
  }

  std::optional<Rule> compiled_for_;
  gpu::KernelSource source_;
  std::shared_ptr<const gpu::Kernel> kernel_;
  std::int64_t most_blocks_ = 1;
};

}  // namespace

Implementation sparse_implementation() {
  return {
      .name = "sparse",
      .technique = "A warp for each tile that changes. On a board with edges, its rate counts the skipped cells too",
      .builds_on = "tuned",
      .idea = "skipping the tiles that do not change",
      .where = Where::device,
      .speed_rank = 3,
      .knobs = {SparseRun::depth_knob()},
      .sources = {"src/workloads/life/impl/sparse_kernel.cuh", "src/workloads/life/model/tiles.hpp",
                  "src/workloads/life/model/bit_logic.hpp", "src/workloads/life/impl/sparse.cpp"},
      .refusal = SparseRun::refusal,
      .memory_bytes = SparseRun::memory_bytes,
      .start = start<SparseGpuRun>,
      .unbounded_bonus = 10,
      .skips_settled_work = true};
}

}  // namespace warpscope::life
