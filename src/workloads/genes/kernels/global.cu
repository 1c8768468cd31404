// The weighted sums of a gene network, with a thread for each gene of each run,
// straight from global memory.
//
// In an ensemble, a warp has one gene in 32 runs: its lanes walk the same list,
// and every load is coalesced. In a single run, a warp has 32 genes: its loads
// scatter, and it waits for the lane with the longest list.
//
// List g holds the edges that activate gene g, and list `genes + g` those that
// inhibit it. List i is the edges from `first[i]` up to `first[i + 1]`. An edge
// has a source gene, and a weight in each run. In `weight` and `level` the run
// is the fastest index. `update` takes each gene's two sums in each run for
// which its is_active() holds.

template <class Update>
__global__ void sum_from_global(const int* first, const int* source,
                                const float* weight, const float* level,
                                int genes, int runs, Update update) {
  const int blocks_across = (runs + blockDim.x - 1) / blockDim.x;
  const int run = blockIdx.x % blocks_across * blockDim.x + threadIdx.x;
  const int gene = blockIdx.x / blocks_across * blockDim.y + threadIdx.y;
  if (gene >= genes || run >= runs || !update.is_active(run)) return;

  double sums[2] = {};  // a float would lose digits over a hub's long list
#pragma unroll
  for (int sign = 0; sign < 2; ++sign) {
    const int begin = first[sign * genes + gene];
    const int end = first[sign * genes + gene + 1];
    for (int edge = begin; edge < end; ++edge) {
      const int from = source[edge];
      const float strength = weight[edge * runs + run];
      sums[sign] += strength * level[from * runs + run];
    }
  }
  update(gene, run, sums[0], sums[1]);
}

// A block's x is along the runs, and its y along the genes.
template <class Update>
void sum_lists(const int* first, const int* source, const float* weight,
               const float* level, int genes, int runs, Update update,
               dim3 block = {32, 4}, cudaStream_t stream = nullptr) {
  const int blocks =
      (runs + block.x - 1) / block.x * ((genes + block.y - 1) / block.y);
  sum_from_global<<<blocks, block, 0, stream>>>(first, source, weight, level,
                                                genes, runs, update);
}
