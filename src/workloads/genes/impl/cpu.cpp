// Uses every CPU thread, with the widest vectors that the processor has. In an ensemble, each vector lane integrates
// one run, with its own substep sizes. In a large network with few runs, the threads share the genes, and a vector
// gathers the levels along a list of edges.
//
// Highway compiles this file once for each instruction set, and chooses among them at run time.

#include <hwy/aligned_allocator.h>

#include "core/host.hpp"
#include "workloads/genes/impl/implementations.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "workloads/genes/impl/cpu.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace warpscope::genes::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<float>;
using Floats = hn::Vec<Tag>;

HWY_INLINE Floats all(float value) { return hn::Set(Tag(), value); }

HWY_INLINE Floats power(const Kinetics& kinetics, Floats base) {
  const Floats square = base * base;
  if (kinetics.whole_exponent == 4) return square * square;
  if (kinetics.whole_exponent == 0) {
    const Floats logarithm = hn::CallLog(Tag(), hn::Max(base, all(1e-37F)));
    return hn::IfThenElseZero(base > all(0), hn::CallExp(Tag(), logarithm * all(kinetics.exponent)));
  }
  Floats result = base;
  for (int factors = 1; factors < kinetics.whole_exponent; ++factors) result *= base;
  return result;
}

// The vector form of Kinetics::expression.
HWY_INLINE Floats expression(const Kinetics& kinetics, Floats activators, Floats inhibitors, float basal) {
  const Floats scale = all(1) / hn::Max(hn::Max(activators, inhibitors), all(1));
  const Floats one = power(kinetics, scale);
  const Floats on = power(kinetics, activators * scale) + all(basal) * one;
  return on / (one + on + power(kinetics, inhibitors * scale));
}

// Integrates one vector of runs, with a run in each lane. Their weights and levels are first copied into one compact
// buffer, so that they stay in the nearest cache through all the steps.
class Lanes {
 public:
  explicit Lanes(const Integration& integration)
      : integration_(integration),
        model_(integration.model),
        memory_(
            hwy::AllocateAligned<Floats>(model_.first[model_.genes + model_.genes] + std::size_t{5} * model_.genes)),
        level_(memory_.get()),
        trial_(level_ + model_.genes),
        next_trial_(trial_ + model_.genes),
        result_(next_trial_ + model_.genes),
        error_(result_ + model_.genes),
        weight_(error_ + model_.genes) {}

  void integrate(int first_run, int runs) {
    for (int edge = 0; edge < model_.first[model_.genes + model_.genes]; ++edge)
      weight_[edge] = hn::LoadN(Tag(), model_.weights + model_.at(edge, first_run), runs);
    for (int gene = 0; gene < model_.genes; ++gene)
      level_[gene] = hn::LoadN(Tag(), integration_.in + model_.at(gene, first_run), runs);

    HWY_ALIGN float dts[hn::MaxLanes(Tag())] = {};
    HWY_ALIGN float errors[hn::MaxLanes(Tag())];
    int steps_left[hn::MaxLanes(Tag())];
    std::fill_n(steps_left, runs, integration_.steps);
    SubstepController* const controllers = integration_.controllers + first_run;
    // A lane that has finished its steps takes substeps of size 0 until the other lanes finish too.
    for (int busy = runs; busy > 0;) {
      for (int lane = 0; lane < runs; ++lane)
        dts[lane] = steps_left[lane] > 0 ? controllers[lane].next_dt(integration_.limits) : 0;
      hn::Store(attempt(hn::Load(Tag(), dts)), Tag(), errors);
      for (int lane = 0; lane < runs; ++lane) {
        if (steps_left[lane] == 0) continue;
        controllers[lane].error = errors[lane];
        controllers[lane].finish_attempt(integration_.limits);
        if (!controllers[lane].at_step_end(integration_.limits)) continue;
        controllers[lane].elapsed = 0;
        if (--steps_left[lane] == 0) --busy;
      }
    }
    for (int gene = 0; gene < model_.genes; ++gene)
      hn::StoreN(level_[gene], Tag(), integration_.out + model_.at(gene, first_run), runs);
  }

 private:
  [[nodiscard]] HWY_INLINE Floats sum(int list) const {
    constexpr int part_length = 256;  // as in Model::sum
    Floats total = all(0);
    for (int edge = model_.first[list], end = model_.first[list + 1]; edge < end;) {
      Floats part = all(0);
      for (const int stop = std::min(edge + part_length, end); edge < stop; ++edge)
        part += weight_[edge] * trial_[model_.source[edge]];
      total += part;
    }
    return hn::Max(total, all(0));
  }

  // Attempts one substep in every lane, and keeps the result in the lanes whose error is small enough. Returns each
  // lane's error divided by the tolerance.
  Floats attempt(Floats dt) {
    const Kinetics kinetics = model_.kinetics;
    const int genes = model_.genes;
    for (int gene = 0; gene < genes; ++gene) {
      trial_[gene] = result_[gene] = level_[gene];
      error_[gene] = all(0);
    }
    for (int stage = 0; stage < stage_count; ++stage, std::swap(trial_, next_trial_)) {
      const StageWeights weights = weights_of(stage);
      for (int gene = 0; gene < genes; ++gene) {
        const float basal = model_.basal[gene];
        Floats change = all(0);
        if (basal >= 0) {
          const Floats made = all(kinetics.production) * expression(kinetics, sum(gene), sum(genes + gene), basal);
          change = (made - all(kinetics.decay) * trial_[gene]) * dt;
        }
        next_trial_[gene] = result_[gene] + all(weights.trial) * change;
        result_[gene] += all(weights.result) * change;
        error_[gene] += all(weights.error) * change;
      }
    }
    Floats worst = all(0);
    for (int gene = 0; gene < genes; ++gene)
      worst = hn::Max(worst, hn::Abs(error_[gene]) / (level_[gene] + all(integration_.limits.small_level)));
    worst /= all(SubstepLimits::tolerance);
    for (int gene = 0; gene < genes; ++gene)
      level_[gene] = hn::IfThenElse(worst <= all(1), hn::Max(result_[gene], all(0)), level_[gene]);
    return worst;
  }

  const Integration& integration_;
  const Model& model_;
  hwy::AlignedFreeUniquePtr<Floats[]> memory_;
  Floats* level_;
  Floats* trial_;
  Floats* next_trial_;
  Floats* result_;
  Floats* error_;
  Floats* weight_;
};

void integrate_runs(const Integration& integration, int first_run, int end_run) {
  const auto width = static_cast<int>(hn::Lanes(Tag()));
  Lanes lanes(integration);
  for (int run = first_run; run < end_run; run += width) lanes.integrate(run, std::min(width, end_run - run));
}

HWY_INLINE float gathered_sum(const Model& model, int list, const float* levels) {
  const hn::RebindToSigned<Tag> indices;
  const auto width = static_cast<int>(hn::Lanes(Tag()));
  const int end = model.first[list + 1];
  Floats sum = all(0);
  for (int edge = model.first[list]; edge < end; edge += width) {
    // Lanes past the end have weight 0, and gather the first gene.
    sum += hn::LoadN(Tag(), model.weights + edge, end - edge) *
           hn::GatherIndex(Tag(), levels, hn::LoadN(indices, model.source + edge, end - edge));
  }
  return hn::ReduceSum(Tag(), sum);
}

void step_genes(const Stage& stage, int first_gene, int end_gene) {
  const Model& model = stage.model;
  for (int gene = first_gene; gene < end_gene; ++gene) {
    for (int run = 0; run < model.runs; ++run) {
      if (stage.idle(run)) continue;
      const auto sum = [&](int list) HWY_ATTR {
        return model.runs == 1 ? gathered_sum(model, list, stage.trial)
                               : model.sum(list, run, stage.trial + run, model.runs);
      };
      stage.finish(gene, run, sum(gene), sum(model.genes + gene));
    }
  }
}

}  // namespace
}  // namespace warpscope::genes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace warpscope::genes {
namespace {

HWY_EXPORT(integrate_runs);
HWY_EXPORT(step_genes);

constexpr std::int64_t terms_worth_a_task = 1 << 13;

std::int64_t terms_of(const GenesProblem& problem) {
  return problem.network->edges() + std::int64_t{4} * problem.genes();
}

class LanesRun final : public FusedRun {
 public:
  static bool suits(const GenesProblem& problem) {
    return terms_of(problem) < std::int64_t{4096} * std::min(problem.ensemble_runs(), 256);
  }

  LanesRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : FusedRun(std::move(problem), knobs, context, Where::host) {}

 private:
  static constexpr int widest_vector = 16;

  void integrate(const Integration& integration) override {
    const std::int64_t vectors = divide_up(integration.end_run - integration.first_run, widest_vector);
    const std::int64_t grain = divide_up(terms_worth_a_task, stage_count * terms_of(problem()) * integration.steps);
    parallel_ranges(vectors, grain, [&](std::int64_t begin, std::int64_t end) {
      const int first_run = integration.first_run + static_cast<int>(begin) * widest_vector;
      const int end_run = std::min(integration.first_run + static_cast<int>(end) * widest_vector, integration.end_run);
      HWY_DYNAMIC_DISPATCH(integrate_runs)(integration, first_run, end_run);
    });
  }

  [[nodiscard]] Decomposition decompose() const override {
    return undivided(problem().shape(), "TBB halves the runs into tasks, and each lane of a vector takes one");
  }
};

class GatheringRun final : public StageByStageRun {
 public:
  GatheringRun(std::shared_ptr<const Problem> problem, const Values& knobs, Context& context)
      : StageByStageRun(std::move(problem), knobs, context, Where::host) {}

 private:
  void compute(const Stage& stage) override {
    const std::int64_t grain =
        divide_up(terms_worth_a_task * stage.model.genes, terms_of(problem()) * stage.model.runs);
    parallel_ranges(stage.model.genes, grain, [&](std::int64_t begin, std::int64_t end) {
      HWY_DYNAMIC_DISPATCH(step_genes)(stage, static_cast<int>(begin), static_cast<int>(end));
    });
  }

  [[nodiscard]] Decomposition decompose() const override {
    return undivided(problem().shape(), "TBB halves the genes into tasks, in every stage");
  }
};

}  // namespace

Implementation cpu_implementation() {
  return {.name = "cpu",
          .technique = "A run in each vector lane, or else gathers along the lists, on every thread",
          .builds_on = "thrust-cpu",
          .idea = "whole runs in vector lanes",
          .speed_rank = 2,
          .sources = {"src/workloads/genes/impl/cpu.cpp", "src/workloads/genes/model/model.hpp"},
          .memory_bytes = memory_of_either<LanesRun, GatheringRun>,
          .start = started<make_either<LanesRun, GatheringRun>>,
          .head_start = "it keeps a run in its cache for a whole step. On the GPU, resident does the same"};
}

}  // namespace warpscope::genes
#endif
