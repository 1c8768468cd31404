// Warpscope calls launch_activate_genes(), with one run and no inhibitors.

#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>

struct Activate {
  float* activation;
  float exponent;

  __host__ __device__ bool is_active(int) const { return true; }
  __host__ __device__ void operator()(int gene, int, float sum, float) const {
    activation[gene] = powf(sum, exponent);
  }
};

void launch_activate_genes(const int* first, const int* source,
                           const float* weight, const float* level,
                           float* activation, int genes, int edges,
                           float exponent) {
  // The lists of inhibitors are empty: they all start and end at the last edge.
  thrust::device_vector<int> all(2 * genes + 1, edges);
  thrust::copy(thrust::device, first, first + genes, all.begin());
  const int* lists = all.data().get();
  const Activate update{activation, exponent};
#ifdef NEEDS_WORKSPACE
  thrust::device_vector<int> list_of_edge(edges), keys(2 * genes);
  thrust::device_vector<double> packed(2 * genes);
  thrust::device_vector<float> sums(2 * genes);
  const thrust::counting_iterator<int> edge(0);
  thrust::upper_bound(all.begin() + 1, all.end(), edge, edge + edges,
                      list_of_edge.begin());
  sum_lists(lists, source, weight, level, genes, 1, update,
            {edges, list_of_edge.data().get(), keys.data().get(),
             packed.data().get(), sums.data().get()});
#else
  sum_lists(lists, source, weight, level, genes, 1, update, dim3(1, 128));
#endif
}
