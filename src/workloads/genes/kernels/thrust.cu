// The weighted sums of a gene network, by a keyed reduction in Thrust.
//
// A term is one edge's product in one run. reduce_by_key adds up the terms of
// each list in each run, however uneven the lists are. Its keys and its terms
// are transform iterators, so neither is ever stored. It writes nothing for an
// empty list, so scatter then moves each sum to its own place.
//
// List g holds the edges that activate gene g, and list `genes + g` those that
// inhibit it. List i is the edges from `first[i]` up to `first[i + 1]`. An edge
// has a source gene, and a weight in each run. In `weight` and `level` the run
// is the fastest index. `update` takes each gene's two sums in each run for
// which its is_active() holds.

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scatter.h>

#define NEEDS_WORKSPACE
struct Workspace {
  int edges;
  const int* list_of_edge;
  int* keys;       // these three have an entry for each list in each run
  double* packed;  // in double, the order of the additions does not show
  float* sums;     // it must start as zeros
};

// The terms are numbered list by list, and within a list run by run.
struct Terms {
  const int *first, *list_of_edge;
  int runs;

  struct Place {
    int list, run, edge;
  };
  __host__ __device__ Place place_of(int term) const {
    const int list = list_of_edge[term / runs];
    const int begin = first[list];
    const int length = first[list + 1] - begin;
    const int within = term - begin * runs;
    return {list, within / length, begin + within % length};
  }
};

struct KeyOf : Terms {
  __host__ __device__ int operator()(int term) const {
    const Place place = place_of(term);
    return place.list * runs + place.run;
  }
};

struct ProductOf : Terms {
  const int* source;
  const float *weight, *level;

  __host__ __device__ double operator()(int term) const {
    const Place place = place_of(term);
    const int from = source[place.edge];
    const float strength = weight[place.edge * runs + place.run];
    return strength * level[from * runs + place.run];
  }
};

template <class Update>
struct Deliver {
  const float* sums;
  int genes, runs;
  Update update;

  __host__ __device__ void operator()(int i) const {
    if (update.is_active(i % runs))
      update(i / runs, i % runs, sums[i], sums[genes * runs + i]);
  }
};

// The policy says where it runs.
template <class Update, class Policy = decltype(thrust::device)>
void sum_lists(const int* first, const int* source, const float* weight,
               const float* level, int genes, int runs, Update update,
               Workspace work, const Policy& policy = {}) {
  const thrust::counting_iterator<int> zero(0);
  const Terms terms{first, work.list_of_edge, runs};
  const auto keys = thrust::make_transform_iterator(zero, KeyOf{terms});
  const auto products = thrust::make_transform_iterator(
      zero, ProductOf{terms, source, weight, level});

  const auto ends = thrust::reduce_by_key(
      policy, keys, keys + work.edges * runs, products, work.keys, work.packed);
  thrust::scatter(policy, work.packed, ends.second, work.keys, work.sums);
  thrust::for_each_n(policy, zero, genes * runs,
                     Deliver<Update>{work.sums, genes, runs, update});
}
