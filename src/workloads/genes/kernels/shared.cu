// The weighted sums of a gene network, with a thread for each gene of each run,
// through shared memory.
//
// A block's lists lie end to end. Its threads load them together, coalesced
// however uneven they are, and stage the products. Each thread then adds up its
// own. Nothing else differs from the global version.
//
// List g holds the edges that activate gene g, and list `genes + g` those that
// inhibit it. List i is the edges from `first[i]` up to `first[i + 1]`. An edge
// has a source gene, and a weight in each run. In `weight` and `level` the run
// is the fastest index. `update` takes each gene's two sums in each run for
// which its is_active() holds.

constexpr int products_a_thread = 8;

template <class Update>
__global__ void sum_from_shared(const int* first, const int* source,
                                const float* weight, const float* level,
                                int genes, int runs, Update update) {
  extern __shared__ float products[];
  const int blocks_across = (runs + blockDim.x - 1) / blockDim.x;
  const int run = blockIdx.x % blocks_across * blockDim.x + threadIdx.x;
  const int top = blockIdx.x / blocks_across * blockDim.y;
  const int bottom = min(top + int(blockDim.y), genes);
  const int gene = top + threadIdx.y;
  // A thread with nothing to do must still reach the barriers.
  const bool active = run < runs && update.is_active(run);
  const int chunk_size = products_a_thread * blockDim.y;

  double sums[2] = {};  // a float would lose digits over a hub's long list
#pragma unroll
  for (int sign = 0; sign < 2; ++sign) {
    const int* lists = first + sign * genes;
    const int begin = lists[min(gene, genes)];
    const int end = lists[min(gene + 1, genes)];
    const int block_end = lists[bottom];
    for (int chunk = lists[top]; chunk < block_end; chunk += chunk_size) {
      const int stop = active ? min(chunk + chunk_size, block_end) : chunk;
      for (int edge = chunk + threadIdx.y; edge < stop; edge += blockDim.y) {
        const int from = source[edge];
        const float strength = weight[edge * runs + run];
        const float product = strength * level[from * runs + run];
        products[(edge - chunk) * blockDim.x + threadIdx.x] = product;
      }
      __syncthreads();
      for (int edge = max(begin, chunk); edge < min(end, stop); ++edge)
        sums[sign] += products[(edge - chunk) * blockDim.x + threadIdx.x];
      __syncthreads();
    }
  }
  if (active && gene < genes) update(gene, run, sums[0], sums[1]);
}

// A block's x is along the runs, and its y along the genes.
template <class Update>
void sum_lists(const int* first, const int* source, const float* weight,
               const float* level, int genes, int runs, Update update,
               dim3 block = {32, 4}, cudaStream_t stream = nullptr) {
  const int blocks =
      (runs + block.x - 1) / block.x * ((genes + block.y - 1) / block.y);
  const int bytes = products_a_thread * block.x * block.y * sizeof(float);
  sum_from_shared<<<blocks, block, bytes, stream>>>(first, source, weight,
                                                    level, genes, runs, update);
}
