// The nearest sample to each pixel, with a thread for each pixel that tries
// every sample, from tiles in shared memory.
//
// A block loads a tile of samples together, coalesced. Its lanes then all read
// the same word, which is a broadcast and no conflict. Nothing else differs
// from the global version.
//
// Pixel p lies at (column_x[p % width], row_y[p / width]). It gets the squared
// distance to its nearest sample, and that sample's number. A call that starts
// after sample 0 goes on from what an earlier call found.

constexpr int tile_size = 1024;

__global__ void try_tiles(const float2* samples, int first_sample,
                          int end_sample, const float* column_x,
                          const float* row_y, int width, int first_pixel,
                          int end_pixel, float* squared, int* nearest) {
  __shared__ float2 tile[tile_size];
  // A thread with no pixel must still load its share, and reach the barriers.
  const int own = first_pixel + blockIdx.x * blockDim.x + threadIdx.x;
  const int p = own < end_pixel ? own : first_pixel;
  const bool goes_on = first_sample > 0 && own < end_pixel;
  const float x = column_x[p % width];
  const float y = row_y[p / width];
  float least = goes_on ? squared[p] : INFINITY;
  int best = goes_on ? nearest[p] : 0;

  for (int first = first_sample; first < end_sample; first += tile_size) {
    const int count = min(tile_size, end_sample - first);
    for (int i = threadIdx.x; i < count; i += blockDim.x)
      tile[i] = samples[first + i];
    __syncthreads();

#pragma unroll 8
    for (int i = 0; i < count; ++i) {
      const float2 sample = tile[i];
      const float dx = sample.x - x, dy = sample.y - y;
      const float distance = fmaf(dx, dx, dy * dy);
      if (distance < least) least = distance, best = first + i;
    }
    __syncthreads();
  }

  if (own >= end_pixel) return;
  squared[p] = least;
  nearest[p] = best;
}

void find_nearest(const float2* samples, int first_sample, int end_sample,
                  const float* column_x, const float* row_y, int width,
                  int first_pixel, int end_pixel, float* squared, int* nearest,
                  int threads = 256, cudaStream_t stream = nullptr) {
  const int blocks = (end_pixel - first_pixel + threads - 1) / threads;
  try_tiles<<<blocks, threads, 0, stream>>>(samples, first_sample, end_sample,
                                            column_x, row_y, width, first_pixel,
                                            end_pixel, squared, nearest);
}
