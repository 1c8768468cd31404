// The nearest sample to each pixel, with a thread for each pixel that tries
// every sample, straight from global memory.
//
// All the lanes of a warp want the same sample at once, so one sector serves
// the 32 of them.
//
// Pixel p lies at (column_x[p % width], row_y[p / width]). It gets the squared
// distance to its nearest sample, and that sample's number. A call that starts
// after sample 0 goes on from what an earlier call found.

__global__ void try_samples(const float2* samples, int first_sample,
                            int end_sample, const float* column_x,
                            const float* row_y, int width, int first_pixel,
                            int end_pixel, float* squared, int* nearest) {
  const int p = first_pixel + blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= end_pixel) return;
  const float x = column_x[p % width];
  const float y = row_y[p / width];
  float least = first_sample > 0 ? squared[p] : INFINITY;
  int best = first_sample > 0 ? nearest[p] : 0;

#pragma unroll 8
  for (int i = first_sample; i < end_sample; ++i) {
    const float2 sample = samples[i];
    const float dx = sample.x - x, dy = sample.y - y;
    const float distance = fmaf(dx, dx, dy * dy);
    if (distance < least) least = distance, best = i;
  }

  squared[p] = least;
  nearest[p] = best;
}

void find_nearest(const float2* samples, int first_sample, int end_sample,
                  const float* column_x, const float* row_y, int width,
                  int first_pixel, int end_pixel, float* squared, int* nearest,
                  int threads = 256, cudaStream_t stream = nullptr) {
  const int blocks = (end_pixel - first_pixel + threads - 1) / threads;
  try_samples<<<blocks, threads, 0, stream>>>(
      samples, first_sample, end_sample, column_x, row_y, width, first_pixel,
      end_pixel, squared, nearest);
}
