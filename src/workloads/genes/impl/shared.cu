// Runs kernels/shared.cu, with one launch for each Runge-Kutta stage.

#include "gpu/check.hpp"
#include "workloads/genes/impl/implementations.hpp"

namespace warpscope::genes {
namespace teaching::shared {
#include "workloads/genes/kernels/shared.cu"
}
namespace {

class SharedRun final : public StageByStageRun {
 public:
  SharedRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StageByStageRun(std::move(problem), knobs, context, Where::device) {}

 private:
  void compute(const Stage& stage) override {
    const Model& model = stage.model;
    const Size block = block_of_items(problem(), knob("block"));
    teaching::shared::sum_lists(model.first, model.source, model.weights, stage.trial, model.genes, model.runs,
                                StageUpdate{stage}, dim3(block.width, block.height), stream());
    gpu::check_launch("launching sum_from_shared");
  }

  Decomposition decompose() const override { return in_blocks_of_items(problem(), knob("block")); }
};

}  // namespace

Implementation shared_implementation() {
  return {.name = "shared",
          .technique = "One thread for each gene, with its block's edges staged in shared memory",
          .builds_on = "global",
          .idea = "the edges' products in shared memory",
          .where = Where::device,
          .speed_rank = 7,
          .knobs = {gene_block_knob(128)},
          .sources = {"src/workloads/genes/kernels/shared.cu", "src/workloads/genes/impl/shared.cu",
                      "src/workloads/genes/model/views.hpp", "src/workloads/genes/model/model.hpp"},
          .memory_bytes = StageByStageRun::memory_bytes,
          .start = started<make<SharedRun>>};
}

}  // namespace warpscope::genes
