// A block keeps up to 32 runs of a small network in shared memory, through all the stages of all the steps of a launch.

#include <bit>

#include "core/text.hpp"
#include "gpu/check.hpp"
#include "workloads/genes/impl/implementations.hpp"

namespace warpscope::genes {
namespace {

// What a block keeps of one gene in one run. Its size of five words is odd, so the cells of neighbouring threads fall
// in different banks.
struct Cell {
  float trial[2];  // a stage reads one and writes the other
  float level;
  float result;
  float error;
};

// threadIdx.x chooses the run, and threadIdx.y strides over the genes. Each thread has a copy of its run's controller.
__global__ void step_runs(Integration integration) {
  extern __shared__ Cell cells[];
  __shared__ float worst[32];
  const Model& model = integration.model;
  const int run = integration.first_run + blockIdx.x * blockDim.x + threadIdx.x;
  const bool real = run < integration.end_run;
  int steps_left = real ? integration.steps : 0;
  const auto for_own_genes = [&](auto body) {
    for (int gene = threadIdx.y; gene < model.genes; gene += blockDim.y)
      body(gene, cells[gene * blockDim.x + threadIdx.x]);
  };

  SubstepController controller = real ? integration.controllers[run] : SubstepController{};
  if (real)
    for_own_genes([&](int gene, Cell& cell) {
      cell = {{integration.in[model.at(gene, run)]}, integration.in[model.at(gene, run)]};
    });
  while (__syncthreads_or(steps_left > 0)) {
    if (threadIdx.y == 0) worst[threadIdx.x] = 0;
    const float dt = controller.next_dt(integration.limits);
#pragma unroll
    for (int stage = 0; stage < stage_count; ++stage) {
      const float* trial = &cells[threadIdx.x].trial[stage % 2];
      const int pitch = blockDim.x * sizeof(Cell) / sizeof(float);
      if (steps_left > 0)
        for_own_genes([&](int gene, Cell& cell) {
          if (stage == 0) cell.result = cell.level, cell.error = 0;
          const float rate = model.kinetics.rate(cell.trial[stage % 2], model.sum(gene, run, trial, pitch),
                                                 model.sum(model.genes + gene, run, trial, pitch), model.basal[gene]);
          cell.trial[1 - stage % 2] = weights_of(stage).apply(rate, dt, cell.result, cell.error);
          if (stage + 1 == stage_count)
            controller.error = larger(controller.error, integration.limits.error_ratio(cell.error, cell.level));
        });
      if (stage + 1 == stage_count)
        atomicMax(reinterpret_cast<int*>(&worst[threadIdx.x]), __float_as_int(controller.error));
      __syncthreads();
    }
    if (steps_left == 0) continue;
    controller.error = worst[threadIdx.x];
    for_own_genes([&](int, Cell& cell) {
      cell.trial[0] = cell.level = controller.accepts() ? larger(0, cell.result) : cell.level;
    });
    controller.finish_attempt(integration.limits);
    if (controller.at_step_end(integration.limits)) controller.elapsed = 0, --steps_left;
  }
  if (real) for_own_genes([&](int gene, Cell& cell) { integration.out[model.at(gene, run)] = cell.level; });
  if (real && threadIdx.y == 0) integration.controllers[run] = controller;
}

class ResidentRun final : public FusedRun {
 public:
  // Every GPU gives a block 48 KiB of shared memory without being asked for more.
  static constexpr int most_cells = 47 * 1024 / sizeof(Cell);
  // The edges are limited to keep a launch short: one thread walks all of a gene's edges, and a launch cannot end in
  // the middle of a step.
  static constexpr int most_edges = 8192;
  static std::string refusal(const Problem& any_problem) {
    const GenesProblem& problem = as_genes(any_problem);
    if (problem.activation_only) return "only integrates, and has no --op activation";
    if (problem.genes() <= most_cells && problem.network->edges() <= most_edges) return {};
    return "takes at most " + format_count(most_cells) + " genes and " + format_count(most_edges) + " edges";
  }

  ResidentRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : FusedRun(std::move(problem), knobs, context, Where::device) {}

 private:
  dim3 block() const {
    const unsigned genes = problem().genes();
    const unsigned runs = std::min({32U, std::bit_ceil(unsigned(problem().runs)), std::bit_floor(most_cells / genes)});
    return {runs, std::min(knob("block") / runs, genes)};
  }

  void integrate(const Integration& integration) override {
    const std::size_t bytes = sizeof(Cell) * block().x * integration.model.genes;
    step_runs<<<divide_up(integration.end_run - integration.first_run, block().x), block(), bytes, stream()>>>(
        integration);
    gpu::check_launch("launching step_runs");
  }

  Decomposition decompose() const override { return in_columns(problem(), block().x, block().y, true); }
};

}  // namespace

Implementation resident_implementation() {
  return {.name = "resident",
          .technique = "Whole runs in shared memory, through all the stages of a step",
          .builds_on = "global",
          .idea = "whole runs that stay in shared memory",
          .where = Where::device,
          .speed_rank = 8,
          .knobs = {gene_block_knob(256)},
          .sources = {"src/workloads/genes/impl/resident.cu", "src/workloads/genes/model/views.hpp",
                      "src/workloads/genes/model/model.hpp"},
          .refusal = ResidentRun::refusal,
          .memory_bytes = ResidentRun::memory_bytes,
          .start = started<make<ResidentRun>>};
}

}  // namespace warpscope::genes
