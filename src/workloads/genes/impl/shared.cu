// Shared memory, in one of two ways.
//
// If the network is small, a block keeps up to 32 runs in shared memory through all the stages of all the steps of a
// launch. Otherwise, a block stages its genes' edges in shared memory, so that their loads are coalesced however uneven
// the lists are.

#include <bit>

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

constexpr int chunk_edges = 2048;

// Returns the weighted sum of the calling thread's list. The block's lists are contiguous, and are taken a chunk at a
// time: all the threads compute the chunk's products, and then each thread adds up those of its own list. The warps
// also store the total of every 32 products, so that a thread with a long list can add 32 at a time.
__device__ float staged_sum(const Stage& stage, int first_list, int lists, int run) {
  __shared__ float products[chunk_edges];
  __shared__ float totals[chunk_edges / 32];
  const Model& model = stage.model;
  const int own_begin = model.first[first_list + min(threadIdx.x, lists)];
  const int own_end = model.first[first_list + min(threadIdx.x + 1, lists)];
  const int end = model.first[first_list + lists];
  float sum = 0;
  for (int chunk = model.first[first_list]; chunk < end; chunk += chunk_edges) {
#pragma unroll 4
    for (int i = threadIdx.x; i < chunk_edges; i += blockDim.x) {
      const int edge = chunk + i;
      float product =
          edge < end ? model.weights[model.at(edge, run)] * stage.trial[model.at(model.source[edge], run)] : 0;
      products[i] = product;
      for (int offset = 16; offset > 0; offset /= 2) product += __shfl_down_sync(~0U, product, offset);
      if (i % 32 == 0) totals[i / 32] = product;
    }
    __syncthreads();
    float part = 0;
    for (int i = max(own_begin - chunk, 0), stop = min(own_end - chunk, chunk_edges); i < stop;) {
      const bool whole = i % 32 == 0 && i + 32 <= stop;
      part += whole ? totals[i / 32] : products[i];
      i += whole ? 32 : 1;
    }
    sum += part;
    __syncthreads();
  }
  return sum;
}

__global__ void step_staging_edges(Stage stage) {
  const int run = blockIdx.x % stage.model.runs;
  const int first_gene = blockIdx.x / stage.model.runs * blockDim.x;
  const int genes = min(blockDim.x, stage.model.genes - first_gene);
  if (stage.idle(run)) return;
  const float activators = staged_sum(stage, first_gene, genes, run);
  const float inhibitors = staged_sum(stage, stage.model.genes + first_gene, genes, run);
  if (threadIdx.x < genes) stage.finish(first_gene + threadIdx.x, run, activators, inhibitors);
}

class ResidentRun final : public FusedRun {
 public:
  // Every GPU gives a block 48 KiB of shared memory without being asked for more.
  static constexpr int most_cells = 47 * 1024 / sizeof(Cell);
  // The edges are limited to keep a launch short: one thread walks all of a gene's edges, and a launch cannot end in
  // the middle of a step.
  static constexpr int most_edges = 8192;
  static bool suits(const GenesProblem& problem) {
    return problem.genes() <= most_cells && problem.network->edges() <= most_edges;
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

class StagingRun final : public StageByStageRun {
 public:
  StagingRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StageByStageRun(std::move(problem), knobs, context, Where::device) {}

 private:
  void compute(const Stage& stage) override {
    const auto blocks = divide_up(stage.model.genes, knob("block")) * stage.model.runs;
    step_staging_edges<<<blocks, knob("block"), 0, stream()>>>(stage);
    gpu::check_launch("launching step_staging_edges");
  }

  Decomposition decompose() const override {
    return problem().runs == 1 ? in_line(problem().shape(), knob("block"))
                               : in_blocks(problem().shape(), {1, knob("block")});
  }
};

}  // namespace

Implementation shared_implementation() {
  return {.name = "shared",
          .technique = "Whole runs in shared memory, or else the edge lists staged there",
          .where = Where::device,
          .speed_rank = 7,
          .knobs = {gene_block_knob(256)},
          .sources = {"src/workloads/genes/impl/shared.cu", "src/workloads/genes/model/views.hpp",
                      "src/workloads/genes/model/model.hpp"},
          .memory_bytes = memory_of_either<ResidentRun, StagingRun>,
          .start = started<make_either<ResidentRun, StagingRun>>};
}

}  // namespace warpscope::genes
