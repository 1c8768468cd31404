// Shared memory, in one of two ways.
//
// If the network is small, a block keeps up to 32 runs there through all the stages of all the steps of a launch.
// If not, a block stages the edges of its genes, so that they are loaded coalesced however uneven the lists are.

#include <bit>

#include "gpu/check.hpp"
#include "workloads/genes/impl/implementations.hpp"

namespace warpscope::genes {
namespace {

// What a block keeps of one gene in one run. Five words are an odd stride, so neighbours fall in different banks.
struct Cell {
  float trial[2];  // a stage reads one and writes the other
  float level;
  float result;
  float error;
};

// threadIdx.x is the run, and threadIdx.y strides over the genes. Each thread has a copy of its run's clock.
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

  Clock clock = real ? integration.clocks[run] : Clock{};
  if (real)
    for_own_genes([&](int gene, Cell& cell) {
      cell = {{integration.in[model.at(gene, run)]}, integration.in[model.at(gene, run)]};
    });
  while (__syncthreads_or(steps_left > 0)) {
    if (threadIdx.y == 0) worst[threadIdx.x] = 0;
    const float stride = clock.stride(integration.pacing);
#pragma unroll
    for (int stage = 0; stage < stage_count; ++stage) {
      const float* trial = &cells[threadIdx.x].trial[stage % 2];
      const int pitch = blockDim.x * sizeof(Cell) / sizeof(float);
      if (steps_left > 0)
        for_own_genes([&](int gene, Cell& cell) {
          if (stage == 0) cell.result = cell.level, cell.error = 0;
          const float rate = model.kinetics.rate(cell.trial[stage % 2], model.sum(gene, run, trial, pitch),
                                                 model.sum(model.genes + gene, run, trial, pitch), model.basal[gene]);
          cell.trial[1 - stage % 2] = weights_of(stage).apply(rate, stride, cell.result, cell.error);
          if (stage + 1 == stage_count)
            clock.error = larger(clock.error, integration.pacing.error_share(cell.error, cell.level));
        });
      if (stage + 1 == stage_count) atomicMax(reinterpret_cast<int*>(&worst[threadIdx.x]), __float_as_int(clock.error));
      __syncthreads();
    }
    if (steps_left == 0) continue;
    clock.error = worst[threadIdx.x];
    for_own_genes(
        [&](int, Cell& cell) { cell.trial[0] = cell.level = clock.accepts() ? larger(0, cell.result) : cell.level; });
    clock.tick(integration.pacing);
    if (clock.arrived(integration.pacing)) clock.elapsed = 0, --steps_left;
  }
  if (real) for_own_genes([&](int gene, Cell& cell) { integration.out[model.at(gene, run)] = cell.level; });
  if (real && threadIdx.y == 0) integration.clocks[run] = clock;
}

constexpr int chunk_edges = 2048;

// The block's lists lie end to end. Chunk by chunk, all its threads multiply, and then each adds up its own list.
// The warps also leave the total of every 32 products, so that the owner of a long list can take them 32 at a time.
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

class ResidentRun final : public WholeRun {
 public:
  // Every card gives a block 48 KiB without being asked.
  static constexpr int most_cells = 47 * 1024 / sizeof(Cell);
  // A thread walks a gene's edges alone, and a launch cannot end before its step does.
  static constexpr int most_edges = 8192;
  static bool suits(const GenesProblem& problem) {
    return problem.genes() <= most_cells && problem.network->edges() <= most_edges;
  }

  ResidentRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : WholeRun(std::move(problem), knobs, context, Where::device) {}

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
