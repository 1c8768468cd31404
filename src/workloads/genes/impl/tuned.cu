// A small network stays in registers: see tuned_runs.cuh. A large one has its lists cut into pieces of bounded length,
// so that no single thread has to sum the very long list of a hub gene. One kernel sums the pieces, and another adds up
// each gene's pieces.
//
// In a single run of a large network, the cost is in fetching the levels, since each load of 4 bytes moves a 32-byte
// sector out of L2. In that case a block takes a tile of edges that are sorted by their source: see tiles.hpp.

#include "workloads/genes/impl/tuned.hpp"

#include <string>

#include "gpu/check.hpp"
#include "workloads/genes/impl/implementations.hpp"
#include "workloads/genes/impl/tiles.hpp"
#include "workloads/genes/impl/tuned_runs.cuh"
#include "workloads/genes/model/embedded.hpp"
#include "workloads/genes/runs/ensemble_kernels.hpp"

namespace warpscope::genes {

// Nothing launches this instance. It makes nvcc compile the kernel, so that the build reports any warnings in it.
template __global__ void step_in_registers<4, false, 2, 5, 6>(const __grid_constant__ RunsJob);

// A level never exceeds the larger of its start and r/d. With substeps of at most 2/d, the trial level of a Runge-Kutta
// stage stays within this many times that bound.
constexpr double trial_margin = 32;

gpu::KernelSource register_kernel_source(const GenesProblem& problem, double ceiling) {
  const Network& network = *problem.network;
  std::string edges;
  double heaviest_list = 0;
  for (int list = 0; list < network.lists(); ++list) {
    double total = 0;
    for (int edge = network.first[list]; edge < network.first[list + 1]; ++edge) {
      edges += ", " + std::to_string(list * network.genes() + network.source[edge]);
      const double weight = (*problem.weights)[edge];
      total += problem.fit ? Fit::heaviest : std::max(weight, -weight * problem.constants.spread);
    }
    heaviest_list = std::max(heaviest_list, total);
  }
  const bool may_overflow = std::pow(heaviest_list * ceiling * trial_margin, problem.constants.n) > 1e36;
  return {embedded_files(), "src/workloads/genes/impl/tuned_runs.cuh",
          "warpscope::genes::step_in_registers<" + std::to_string(problem.kinetics().whole_exponent) +
              (may_overflow ? ", true, " : ", false, ") + std::to_string(network.genes()) + edges + ">"};
}

namespace {

// Returns a bound on every level of the ensemble, from its present state on.
double ceiling_of(const EnsembleRun& run, Context& context) {
  const double now = largest_level({Where::device, context}, run.levels(), run.model().items());
  return std::max({now, run.problem().constants.full_level(), run.problem().usual_level()});
}

class RegisterRun final : public FusedRun {
 public:
  // A thread that holds more than 255 values spills to local memory. Those accesses are coalesced, so this method is
  // still worth using up to about 1024 values, but only if there are enough runs to repay the time to compile it.
  static bool suits(const GenesProblem& problem) {
    const std::int64_t values = 4 * std::int64_t{problem.genes()} + problem.network->edges();
    return values <= (problem.ensemble_runs() < 256 ? 256 : 4 * most_genes_in_registers);
  }

  RegisterRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : FusedRun(std::move(problem), knobs, context, Where::device) {}

 private:
  void state_changed() override {
    gpu::KernelSource wanted = register_kernel_source(problem(), ceiling_of(*this, context()));
    if (wanted.instance != source_.instance) kernel_ = nullptr;
    source_ = std::move(wanted);
  }

  bool ready() override {
    if (!kernel_) kernel_ = context().kernels().request(source_);
    return kernel_ != nullptr;
  }

  // Small blocks leave fewer of a multiprocessor's registers unused, and release them sooner.
  static constexpr int block_threads = 64;

  void integrate(const Integration& integration) override {
    const Kinetics& kinetics = integration.model.kinetics;
    RunsJob job{integration.limits,  kinetics.exponent,      integration.steps,         integration.first_run,
                integration.end_run, integration.model.runs, integration.model.weights, integration.controllers,
                integration.in,      integration.out};
    for (int gene = 0; gene < integration.model.genes; ++gene) {
      const float basal = problem().basal[gene];
      if (basal >= 0) job.gene[gene] = {kinetics.production, kinetics.decay, basal};
    }
    kernel_->launch(divide_up(integration.end_run - integration.first_run, block_threads), block_threads, &job,
                    context().stream());
  }

  Decomposition decompose() const override { return in_columns(problem(), block_threads, 1, false); }

  gpu::KernelSource source_;
  std::shared_ptr<const gpu::Kernel> kernel_;
};

struct TilesView {
  int windows;
  const int* first_piece;
  const int* first_edge;
  const TileEdge* edges;
  const float* total_weight;
};

constexpr int tile_threads = 1024;
constexpr int edges_in_flight = 8;

__global__ void __launch_bounds__(tile_threads)
    sum_tiles(TilesView tiles, const float* __restrict__ levels, float scale, float* piece_sums) {
  extern __shared__ int coarse[];
  const int first_piece = tiles.first_piece[blockIdx.x];
  const int pieces = tiles.first_piece[blockIdx.x + 1] - first_piece;
  int* const fine = coarse + pieces;
  for (int i = threadIdx.x; i < 2 * pieces; i += tile_threads) coarse[i] = 0;
  __syncthreads();

  const int* first_edge = tiles.first_edge + blockIdx.x * tiles.windows;
  for (int window = 0; window < tiles.windows; ++window, levels += 1 << TileEdge::source_bits) {
    const int end = first_edge[window + 1];
    for (int first = first_edge[window] + threadIdx.x; first < end; first += edges_in_flight * tile_threads) {
      TileEdge edge[edges_in_flight];
      float level[edges_in_flight];
#pragma unroll
      for (int i = 0; i < edges_in_flight; ++i) {
        // Each edge is read only once, so a streaming load keeps the edges from pushing the levels out of the caches.
        const int index = first + i * tile_threads;
        const uint2 words = index < end ? __ldcs(reinterpret_cast<const uint2*>(tiles.edges + index)) : uint2{};
        edge[i] = {words.x, __uint_as_float(words.y)};
      }
#pragma unroll
      for (int i = 0; i < edges_in_flight; ++i) level[i] = levels[edge[i].source()];
#pragma unroll
      for (int i = 0; i < edges_in_flight; ++i) {
        if (edge[i].share == 0) continue;
        const FixedPoint term = FixedPoint::of(edge[i].share, level[i] * scale);
        atomicAdd(coarse + edge[i].piece(), term.coarse);
        atomicAdd(fine + edge[i].piece(), term.fine);
      }
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; i < pieces; i += tile_threads)
    piece_sums[first_piece + i] =
        FixedPoint{coarse[i], fine[i]}.value() * (tiles.total_weight[first_piece + i] / scale);
}

// With several runs there are no tiles, because a gene's levels in those runs are adjacent and already fill the
// sectors. A thread sums one piece in one run.
__global__ void sum_pieces(Stage stage, const int* first_piece, const int* list_of_piece, int pieces,
                           float* piece_sums) {
  const Model& model = stage.model;
  const int item = blockIdx.x * blockDim.x + threadIdx.x;
  const int piece = item / model.runs;
  const int run = item % model.runs;
  if (piece >= pieces || stage.idle(run)) return;
  const int list = list_of_piece[piece];
  const int stride = first_piece[list + 1] - first_piece[list];
  float sum = 0;
#pragma unroll 8
  for (int edge = model.first[list] + piece - first_piece[list]; edge < model.first[list + 1]; edge += stride)
    sum += __ldcs(model.weights + model.at(edge, run)) * stage.trial[model.at(model.source[edge], run)];
  piece_sums[item] = sum;
}

__global__ void finish_genes(Stage stage, const int* first_piece, const float* __restrict__ piece_sums) {
  const Model& model = stage.model;
  const int item = blockIdx.x * blockDim.x + threadIdx.x;
  const int gene = item / model.runs;
  const int run = item % model.runs;
  if (gene >= model.genes || stage.idle(run)) return;
  const auto total = [&](int list) {
    float sum = 0;
#pragma unroll 8
    for (int piece = first_piece[list]; piece < first_piece[list + 1]; ++piece) sum += piece_sums[model.at(piece, run)];
    return sum;
  };
  stage.finish(gene, run, total(gene), stage.activations != nullptr ? 0 : total(model.genes + gene));
}

class PiecesRun final : public StageByStageRun {
 public:
  PiecesRun(std::shared_ptr<const Problem> any_problem, const Values& knobs, Context& context)
      : StageByStageRun(std::move(any_problem), knobs, context, Where::device) {
    const Pieces pieces = cut_into_pieces(*problem().network, longest_piece(problem()));
    pieces_ = pieces.count();
    first_piece_ = uploaded(pieces.first, Where::device, context);
    list_of_piece_ = uploaded(pieces.list, Where::device, context);
    piece_sums_ = gpu::Buffer(sizeof(float) * std::max(pieces_, 1) * problem().runs);
    if (problem().runs == 1 && pieces_ > 0) lay_tiles(pieces);
  }

  static double memory_bytes(const Problem& any_problem) {
    const GenesProblem& problem = as_genes(any_problem);
    const double edges = problem.network->edges();
    const double pieces = problem.network->lists() + edges / longest_piece(problem);
    return StageByStageRun::memory_bytes(problem) + 4 * pieces * (problem.runs + 3) +
           (problem.runs == 1 ? 8 * edges : 0);
  }

  // The tiles hold a copy of the weights, so new weights need a new PiecesRun.
  bool retune(std::shared_ptr<const Problem> next, const Values& knobs) override {
    const bool same_weights =
        as_genes(*next).weights == problem().weights && as_genes(*next).constants.spread == problem().constants.spread;
    return (tiles_ == 0 || same_weights) && StageByStageRun::retune(std::move(next), knobs);
  }

 private:
  static constexpr int block_threads = 256;
  static int longest_piece(const GenesProblem& problem) { return problem.runs == 1 ? Tiles::longest_piece : 128; }

  void lay_tiles(const Pieces& pieces) {
    std::vector<float> weights(problem().network->edges());
    context().copy(Where::device, weights.data(), model().weights, sizeof(float) * weights.size());
    context().finish(Where::device);
    int room = 0;
    gpu::check(cudaDeviceGetAttribute(&room, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0), "asking for shared memory");
    gpu::check(cudaFuncSetAttribute(sum_tiles, cudaFuncAttributeMaxDynamicSharedMemorySize, room),
               "asking for shared memory");

    const Tiles tiles = make_tiles(*problem().network, pieces, weights, context().device().multiprocessors,
                                   std::min<int>(room / sizeof(FixedPoint), TileEdge::most_pieces));
    tiles_ = tiles.count();
    windows_ = tiles.windows;
    for (int tile = 0; tile < tiles_; ++tile)
      shared_bytes_ =
          std::max(shared_bytes_, sizeof(FixedPoint) * (tiles.first_piece[tile + 1] - tiles.first_piece[tile]));
    tile_first_piece_ = uploaded(tiles.first_piece, Where::device, context());
    tile_first_edge_ = uploaded(tiles.first_edge, Where::device, context());
    tile_edges_ = uploaded(tiles.edges, Where::device, context());
    total_weight_ = uploaded(tiles.total_weight, Where::device, context());
  }

  void state_changed() override {
    if (tiles_ > 0) scale_ = FixedPoint::largest / (trial_margin * ceiling_of(*this, context()));
  }

  void compute(const Stage& stage) override {
    const auto blocks = [&](std::int64_t rows) { return divide_up(rows * stage.model.runs, block_threads); };
    if (tiles_ > 0) {
      const TilesView tiles{windows_, tile_first_piece_.data<int>(), tile_first_edge_.data<int>(),
                            tile_edges_.data<TileEdge>(), total_weight_.data<float>()};
      sum_tiles<<<tiles_, tile_threads, shared_bytes_, stream()>>>(tiles, stage.trial, scale_,
                                                                   piece_sums_.data<float>());
    } else if (pieces_ > 0) {
      sum_pieces<<<blocks(pieces_), block_threads, 0, stream()>>>(
          stage, first_piece_.data<int>(), list_of_piece_.data<int>(), pieces_, piece_sums_.data<float>());
    }
    finish_genes<<<blocks(stage.model.genes), block_threads, 0, stream()>>>(stage, first_piece_.data<int>(),
                                                                            piece_sums_.data<float>());
    gpu::check_launch("launching the sums of pieces");
  }

  Decomposition decompose() const override {
    Decomposition decomposition = in_line(problem().shape(), block_threads);
    decomposition.summary += tiles_ > 0 ? ", after " + std::to_string(tiles_) + " tiles of edges"
                                        : ", after a thread for each piece of a list";
    return decomposition;
  }

  int pieces_ = 0;
  Memory first_piece_;
  Memory list_of_piece_;
  gpu::Buffer piece_sums_;

  int tiles_ = 0;
  int windows_ = 0;
  std::size_t shared_bytes_ = 0;
  float scale_ = 1;
  Memory tile_first_piece_;
  Memory tile_first_edge_;
  Memory tile_edges_;
  Memory total_weight_;
};

}  // namespace

Implementation tuned_implementation() {
  return {.name = "tuned",
          .technique = "A run in a thread's registers, compiled for the network, or else balanced tiles of edges",
          .builds_on = "resident",
          .idea = "runs in registers, compiled for the network",
          .where = Where::device,
          .speed_rank = 9,
          .sources = {"src/workloads/genes/impl/tuned.cu", "src/workloads/genes/impl/tuned_runs.cuh",
                      "src/workloads/genes/impl/tiles.hpp", "src/workloads/genes/model/model.hpp"},
          .memory_bytes = memory_of_either<RegisterRun, PiecesRun>,
          .start = started<make_either<RegisterRun, PiecesRun>>,
          .is_not_worth_compiling = [](const Problem& problem) {
            // Compiling takes over half a second, in which `resident` gets through this many on an H200.
            constexpr double terms_meanwhile = 6e11;
            return RegisterRun::suits(as_genes(problem)) && as_genes(problem).terms_to_evaluate() < terms_meanwhile;
          }};
}

}  // namespace warpscope::genes
