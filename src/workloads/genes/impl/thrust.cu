// Runs kernels/thrust.cu for each Runge-Kutta stage. Only the execution policy says where, so this one source is both
// `thrust` and `thrust-cpu`.

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scatter.h>
#include <thrust/system/tbb/execution_policy.h>

#include "engine/data/cached_allocator.hpp"
#include "engine/model/thrust_twins.hpp"
#include "workloads/genes/impl/implementations.hpp"

namespace warpscope::genes {
namespace teaching::with_thrust {
#include "workloads/genes/kernels/thrust.cu"
}
namespace {

template <Where place>
class ThrustRun final : public StageByStageRun {
 public:
  ThrustRun(std::shared_ptr<const Problem> any_problem, const Values& knobs, Context& context)
      : StageByStageRun(std::move(any_problem), knobs, context, place) {
    const Network& network = *problem().network;
    std::vector<int> lists;
    for (int list = 0; list < network.lists(); ++list) lists.resize(network.first[list + 1], list);
    list_of_edge_ = uploaded(lists, place, context);
    context.fill_with_zeros(place, sums_.data(), sums_.bytes());
  }

 private:
  template <class Policy>
  void step_genes(const Policy& policy, const Stage& stage) {
    const Model& model = stage.model;
    const teaching::with_thrust::Workspace work{problem().network->edges(), list_of_edge_.data<int>(),
                                                keys_.data<int>(), packed_sums_.data<double>(), sums_.data<float>()};
    teaching::with_thrust::sum_lists(model.first, model.source, model.weights, stage.trial, model.genes, model.runs,
                                     StageUpdate{stage}, work, policy);
  }

  void compute(const Stage& stage) override {
    if constexpr (place == Where::device) {
      const gpu::LaunchWatch watch(launched_);
      step_genes(thrust::cuda::par_nosync(allocator_).on(stream()), stage);
    } else {
      step_genes(thrust::tbb::par, stage);
    }
  }

  // Thrust chooses the blocks, so the window shows the shape that was recorded for its launch over the genes.
  Decomposition decompose() const override {
    if (place == Where::host)
      return undivided(problem().shape(), "TBB cuts the terms, and then the genes, into ranges");
    return as_launched(problem().shape(), launched_, problem().items());
  }

  Memory list_of_edge_;
  Memory keys_{place, 2 * level_bytes()};
  Memory packed_sums_{place, 4 * level_bytes()};
  Memory sums_{place, 2 * level_bytes()};
  CachedAllocator allocator_;
  gpu::LaunchShape launched_;
};

double thrust_bytes(const Problem& problem) {
  const GenesProblem& genes = as_genes(problem);
  return StageByStageRun::memory_bytes(problem) + 32.0 * genes.items() + 4.0 * genes.network->edges();
}

}  // namespace

Implementation thrust_implementation() {
  return {.name = "thrust",
          .technique = "thrust::reduce_by_key over transform iterators",
          .builds_on = "global",
          .idea = "a keyed reduction in Thrust",
          .where = Where::device,
          .speed_rank = 5,
          .sources = {"src/workloads/genes/kernels/thrust.cu", "src/workloads/genes/impl/thrust.cu",
                      "src/workloads/genes/model/views.hpp", "src/workloads/genes/model/model.hpp"},
          .memory_bytes = thrust_bytes,
          .start = started<make<ThrustRun<Where::device>>>};
}

Implementation thrust_cpu_implementation() {
  return on_host_through_tbb(
      thrust_implementation(),
      {.speed_rank = 1, .memory_bytes = thrust_bytes, .start = started<make<ThrustRun<Where::host>>>});
}

}  // namespace warpscope::genes
