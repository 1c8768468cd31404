// Runs kernels/global.cu, with one launch for each Runge-Kutta stage.

#include "gpu/check.hpp"
#include "workloads/genes/impl/implementations.hpp"

namespace warpscope::genes {
namespace teaching::global {
#include "workloads/genes/kernels/global.cu"
}
namespace {

class GlobalRun final : public StageByStageRun {
 public:
  GlobalRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StageByStageRun(std::move(problem), knobs, context, Where::device) {}

 private:
  void compute(const Stage& stage) override {
    const Model& model = stage.model;
    const Size block = block_of_items(problem(), knob("block"));
    teaching::global::sum_lists(model.first, model.source, model.weights, stage.trial, model.genes, model.runs,
                                StageUpdate{stage}, dim3(block.width, block.height), stream());
    gpu::check_launch("launching sum_from_global");
  }

  Decomposition decompose() const override { return in_blocks_of_items(problem(), knob("block")); }
};

}  // namespace

Implementation global_implementation() {
  return {.name = "global",
          .technique = "One thread for each gene and one launch for each stage, on global memory",
          .where = Where::device,
          .speed_rank = 6,
          .knobs = {gene_block_knob(128)},
          .sources = {"src/workloads/genes/kernels/global.cu", "src/workloads/genes/impl/global.cu",
                      "src/workloads/genes/model/views.hpp", "src/workloads/genes/model/model.hpp"},
          .memory_bytes = StageByStageRun::memory_bytes,
          .start = started<make<GlobalRun>>};
}

}  // namespace warpscope::genes
