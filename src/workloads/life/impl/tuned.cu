// The host code of `tuned`: it chooses and launches an instance of the kernel in tuned_kernel.cuh, or for a small
// board in tuned_tiles.cuh.

#include "workloads/life/impl/tuned.hpp"
#include "workloads/life/runs/block_run.cuh"

#include <bit>
#include <map>
#include <string>

#include "workloads/life/impl/implementations.hpp"
#include "workloads/life/impl/tuned_range.cuh"
#include "workloads/life/impl/tuned_tiles.cuh"
#include "workloads/life/model/embedded.hpp"
#include "workloads/life/rules/circuit.hpp"
#include "workloads/life/runs/decompositions.hpp"
#include "workloads/life/runs/strip_run.hpp"

namespace warpscope::life {

// Nothing launches these instances, since NVRTC compiles the kernels at run time. They let nvcc check the kernels for
// warnings.
template __global__ void step_strips<ByCounts<conway.table>, ByCounts<0>, StripWord<2, 4>, false, 2, 1>(StripJob);
template __global__ void step_strips<ByCircuit<11, 0x000102ca>, ByCounts<0>, StripWord<3, 2>, true, 1, 1>(StripJob);
template __global__ void step_tiles<ByCounts<conway.table>, ByCounts<0>, true, 256, 4, 4>(TileJob);
template __global__ void step_range_bits<RangeRule::Shape::circle, 2, 3, true>(RangeBitsJob);

namespace {

// The first two arguments of either kernel's template.
std::string logic_names(const Pass& pass) {
  const std::string first = logic_name(pass.rule);
  return first + ", " + (pass.second_rule == pass.rule ? first : logic_name(pass.second_rule));
}

}  // namespace

gpu::KernelSource strip_kernel_source(const Pass& pass, Edge edge, int parts, int batch) {
  using std::to_string;
  return {embedded_files(), "src/workloads/life/impl/tuned_kernel.cuh",
          "warpscope::life::step_strips<" + logic_names(pass) + ", warpscope::life::StripWord<" +
              to_string(states_of(pass.rule)) + ", " + to_string(parts) + ">" +
              (edge == Edge::dead ? ", true, " : ", false, ") + to_string(pass.depth) + ", " + to_string(batch) + ">"};
}

gpu::KernelSource tile_kernel_source(const Pass& pass, Edge edge, const RegisterTiles& tiles) {
  return {embedded_files(), "src/workloads/life/impl/tuned_tiles.cuh",
          "warpscope::life::step_tiles<" + logic_names(pass) + (edge == Edge::dead ? ", true, " : ", false, ") +
              std::to_string(tiles.threads) + ", " + std::to_string(tiles.lanes) + ", " + std::to_string(tiles.rows) +
              ">"};
}

namespace {

using Index = std::int64_t;

bool has_table(const Problem& problem) { return table_of(as_life(problem).rule) != nullptr; }
bool has_range(const Problem& problem) { return std::holds_alternative<RangeRule>(as_life(problem).rule); }

// Which kernel runs a rule of range 1, and how it is built.
struct TunedPolicy {
  // Each step of the pipeline holds five registers for each part of a word, and more for each further plane.
  static constexpr int deepest_with_four_parts = 9;
  // On a narrower board, wider words make the bands too short to pay for filling the pipeline.
  static constexpr int narrowest_with_four_parts = 8192;

  std::optional<RegisterTiles> tiles;  // without them, it takes strips
  int depth;
  int parts;
  int batch;

  TunedPolicy(const LifeProblem& problem, const Values& knobs, const Context& context) {
    const int planes = planes_for(states_of(problem.rule));
    const std::optional<CountRule> counts = as_counts(as_blocks(problem.rule));
    const Index wanted = knobs.integer("depth");
    if (wanted == 0 && counts && planes == 1)
      tiles = fit_in_registers(problem.board.size, context.device().multiprocessors);
    const bool wide = problem.board.size.width >= narrowest_with_four_parts;
    // Conway's rule on a torus leaves the most registers free.
    const bool is_lean = planes == 1 && counts == conway && problem.board.edge == Edge::torus;
    const Index usual = wide && is_lean ? deepest_with_four_parts : 8;
    // A long circuit keeps the logic units busy even with a short pipeline, so its depth is limited to 4.
    depth =
        tiles ? tiles->depth : std::min<Index>(wanted == 0 ? usual : wanted, std::min(counts ? 16 : 4, 16 / planes));
    parts = wide && counts && planes == 1 && depth <= deepest_with_four_parts ? 4 : 2;
    batch = knobs.integer("batch") != 0 ? knobs.integer("batch") : 4;
  }
};

class TunedRun final : public StripRun {
 public:
  TunedRun(const std::shared_ptr<const Problem>& problem, const Values& knobs, Context& context)
      : StripRun(problem, knobs, context, TunedPolicy(as_life(*problem), knobs, context).parts) {}

  bool retune(std::shared_ptr<const Problem> problem, const Values& knobs) override {
    if (!is_of_block(as_life(*problem).rule)) return false;
    const TunedPolicy policy(as_life(*problem), knobs, context());
    if (policy.parts != parts() || !BoardRun::retune(std::move(problem), knobs)) return false;
    policy_ = policy;
    variants_.clear();
    return true;
  }

 private:
  // The kernel for passes of one depth that start from either an even or an odd generation.
  struct Variant {
    gpu::KernelSource source;
    std::shared_ptr<const gpu::Kernel> kernel;
    int resident_blocks = 1;
  };

  Decomposition decompose(int depth) const override {
    if (policy_.tiles) return in_register_tiles(tiles(height(), depth));
    if (variants_.empty()) return undivided(size(), "the bands are cut at the first step");
    return in_strips(strips(height(), depth));
  }

  RegisterTiles tiles(int rows, int depth) const {
    return {{width(), rows}, depth, policy_.tiles->threads, policy_.tiles->lanes, policy_.tiles->rows};
  }

  Strips strips(int rows, int depth) const {
    return cut_into_strips({{width(), rows}, word_cells(), depth}, policy_.batch, multiprocessors(), resident_blocks_);
  }

  // A strip's depth is compiled in. So fewer generations than the full depth are done in passes whose depths are powers
  // of two, and a rule needs only a few kernels whatever the number of steps.
  int depth_for(Index remaining) const override {
    if (remaining >= policy_.depth || policy_.tiles) return std::min<Index>(remaining, policy_.depth);
    return std::bit_floor(unsigned(std::min<Index>(remaining, policy_.depth / 2)));
  }

  Variant& request(const Pass& pass) {
    Variant& variant = variants_[{policy_.tiles ? 0 : pass.depth, step() % 2}];
    if (variant.kernel) return variant;
    if (variant.source.file.empty()) {
      variant.source = policy_.tiles ? tile_kernel_source(pass, edge(), *policy_.tiles)
                                     : strip_kernel_source(pass, edge(), parts(), policy_.batch);
    }
    variant.kernel = context().kernels().request(variant.source);
    if (variant.kernel) variant.resident_blocks = variant.kernel->resident_blocks(strip_threads);
    return variant;
  }

  bool ready(const Pass& pass) override {
    const Variant& variant = request(pass);
    kernel_ = variant.kernel.get();
    if (kernel_ != nullptr) {
      resident_blocks_ = variant.resident_blocks;
      return true;
    }
    // While this kernel compiles, start compiling the shallower ones that a remainder will need.
    for (Pass shallower = pass; shallower.depth > 1 && !policy_.tiles; request(shallower))
      shallower.depth = depth_for(shallower.depth - 1);
    return false;
  }

  void compute(const Pass& pass) override {
    if (policy_.tiles) {
      const RegisterTiles plan = tiles(pass.rows(), pass.depth);
      TileJob job{begin_pass(pass, plan.written().height), pass.depth};
      launch(*kernel_, plan.count().width * plan.count().height, plan.threads, &job);
    } else {
      const Strips plan = strips(pass.rows(), pass.depth);
      StripJob job = begin_pass(pass, plan.band_rows);
      job.fills_card = plan.blocks() > (resident_blocks_ - 1) * multiprocessors();
      launch(*kernel_, plan.blocks(), strip_threads, &job);
    }
  }

  TunedPolicy policy_{problem(), knobs(), context()};
  std::map<std::pair<int, Index>, Variant> variants_;
  const gpu::Kernel* kernel_ = nullptr;  // this and the next member belong to the latest pass
  int resident_blocks_ = 1;
};

}  // namespace

Implementation tuned_implementation() {
  return {
      .name = "tuned",
      .technique = "One bit a cell, several generations in registers, compiled for the rule",
      .builds_on = "bits",
      .idea = "several generations in registers, compiled for the rule",
      .where = Where::device,
      .speed_rank = 11,
      .knobs = {{.name = "depth",
                 .label = "Depth",
                 .help = "The generations that one launch advances. 0 chooses: 32 if the board fits in the "
                         "registers, and else 8 or 9. Each takes registers, so some rules go less deep, and from 10 on "
                         "a thread holds 64 cells and not 128",
                 .initial = std::int64_t{0},
                 .min = 0,
                 .max = 16,
                 .unit = "generations"},
                {.name = "batch",
                 .label = "Batch",
                 .help = "The rows that go through each generation together; 0 stands for 4. An even "
                         "number saves a gate of B3/S23",
                 .initial = std::int64_t{0},
                 .min = 0,
                 .max = 6,
                 .unit = "rows"}},
      .sources = {"src/workloads/life/impl/tuned_kernel.cuh", "src/workloads/life/model/bit_logic.hpp",
                  "src/workloads/life/impl/tuned_tiles.cuh", "src/workloads/life/impl/tuned.cu",
                  "src/workloads/life/impl/tuned_range.cuh", "src/workloads/life/impl/range_sums.hpp",
                  "src/workloads/life/impl/tuned_wide.cu", "src/workloads/life/impl/tuned_table.cu"},
      .refusal = [](const Problem& problem) { return has_table(problem) ? "" : unless_usual(problem); },
      .memory_bytes =
          [](const Problem& problem) {
            if (has_table(problem)) return ByteRun::memory_bytes<ByteRun::Rows::pitched>(problem);
            const bool in_bytes = has_range(problem) && !suits_range_bits(as_life(problem));
            return in_bytes ? running_sums_bytes(problem) : StripRun::memory_bytes(problem);
          },
      .start =
          [](std::shared_ptr<const Problem> problem, const Values& knobs, Context& context) {
            if (has_table(*problem)) return start_table_walks(std::move(problem), knobs, context);
            if (suits_range_bits(as_life(*problem))) return start_range_bits(std::move(problem), knobs, context);
            const auto begin = has_range(*problem) ? start_running_sums : start<TunedRun>;
            return begin(std::move(problem), knobs, context);
          }};
}

}  // namespace warpscope::life
