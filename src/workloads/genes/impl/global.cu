// One thread for each gene of each run, and one launch for each Runge-Kutta stage, straight from global memory.
//
// In an ensemble, a warp computes one gene in 32 runs: its threads walk the same list of edges, and every load is
// coalesced. In a single run of a large network, a warp computes 32 genes, and waits for the one with the longest list.

#include "gpu/check.hpp"
#include "workloads/genes/impl/implementations.hpp"

namespace warpscope::genes {
namespace {

__global__ void step_genes(Stage stage) {
  const Model& model = stage.model;
  const int item = blockIdx.x * blockDim.x + threadIdx.x;
  const int gene = item / model.runs;
  const int run = item % model.runs;
  if (gene >= model.genes || stage.idle(run)) return;
  const float* levels = stage.trial + run;
  stage.finish(gene, run, model.sum(gene, run, levels, model.runs),
               model.sum(model.genes + gene, run, levels, model.runs));
}

class GlobalRun final : public StageByStageRun {
 public:
  GlobalRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StageByStageRun(std::move(problem), knobs, context, Where::device) {}

 private:
  void compute(const Stage& stage) override {
    step_genes<<<divide_up(stage.model.items(), knob("block")), knob("block"), 0, stream()>>>(stage);
    gpu::check_launch("launching step_genes");
  }

  Decomposition decompose() const override { return in_line(problem().shape(), knob("block")); }
};

}  // namespace

Implementation global_implementation() {
  return {.name = "global",
          .technique = "One thread for each gene and one launch for each stage, on global memory",
          .where = Where::device,
          .speed_rank = 6,
          .knobs = {gene_block_knob(128)},
          .sources = {"src/workloads/genes/impl/global.cu", "src/workloads/genes/model/views.hpp",
                      "src/workloads/genes/model/model.hpp"},
          .memory_bytes = StageByStageRun::memory_bytes,
          .start = started<make<GlobalRun>>};
}

}  // namespace warpscope::genes
