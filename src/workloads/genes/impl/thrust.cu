// Thrust algorithms, and no kernel of our own. Only the execution policy says where they run, so this one source is
// both `thrust` and `thrust-cpu`.
//
// reduce_by_key adds up the ragged lists. Its keys and its terms are transform iterators, so neither is ever stored. It
// writes nothing for an empty list, so the later sums move up in its output. scatter then puts each sum at the index
// that its key gives, in an array that holds 0 for the empty lists.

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
namespace {

// Decodes the number of a term, which is one edge's product in one run. The terms are numbered list by list, and within
// a list run by run, so that the terms of one sum are consecutive.
struct Term {
  int list;
  int run;
  int edge;

  __host__ __device__ Term(const Model& model, const int* list_of_edge, int number)
      : list(list_of_edge[number / model.runs]) {
    const int length = model.first[list + 1] - model.first[list];
    const int within = number - model.first[list] * model.runs;
    run = within / length;
    edge = model.first[list] + within % length;
  }
};

struct KeyOf {
  Model model;
  const int* list_of_edge;

  __host__ __device__ int operator()(int number) const {
    const Term term(model, list_of_edge, number);
    return model.at(term.list, term.run);
  }
};

// The products are added in double, because Thrust groups the additions differently from call to call. The differences
// then vanish when the sum is rounded to a float.
struct ProductOf {
  Model model;
  const int* list_of_edge;
  const float* levels;

  __host__ __device__ double operator()(int number) const {
    const Term term(model, list_of_edge, number);
    return model.weights[model.at(term.edge, term.run)] * levels[model.at(model.source[term.edge], term.run)];
  }
};

struct Finish {
  Stage stage;
  const float* sums;

  __host__ __device__ void operator()(int item) const {
    const int run = item % stage.model.runs;
    if (!stage.idle(run)) stage.finish(item / stage.model.runs, run, sums[item], sums[stage.model.items() + item]);
  }
};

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
    const thrust::counting_iterator<int> zero(0);
    const int* lists = list_of_edge_.data<int>();
    const auto keys = thrust::make_transform_iterator(zero, KeyOf{stage.model, lists});
    const auto products = thrust::make_transform_iterator(zero, ProductOf{stage.model, lists, stage.trial});
    const int terms = problem().network->edges() * stage.model.runs;
    double* const packed = packed_sums_.data<double>();

    double* const end = thrust::reduce_by_key(policy, keys, keys + terms, products, keys_.data<int>(), packed).second;
    thrust::scatter(policy, packed, end, keys_.data<int>(), sums_.data<float>());
    thrust::for_each_n(policy, zero, stage.model.items(), Finish{stage, sums_.data<float>()});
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
          .where = Where::device,
          .speed_rank = 5,
          .sources = {"src/workloads/genes/impl/thrust.cu", "src/workloads/genes/model/views.hpp",
                      "src/workloads/genes/model/model.hpp"},
          .memory_bytes = thrust_bytes,
          .start = started<make<ThrustRun<Where::device>>>};
}

Implementation thrust_cpu_implementation() {
  return on_host_through_tbb(
      thrust_implementation(),
      {.speed_rank = 1, .memory_bytes = thrust_bytes, .start = started<make<ThrustRun<Where::host>>>});
}

}  // namespace warpscope::genes
