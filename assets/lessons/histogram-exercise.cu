// Histogram exercise: find the mistake in a count of grey levels.
//
// This program should count how many pixels of an image have each of the 256
// levels.
//
// It has one mistake. Look for it by reading, and then see whether the findings
// agree. You are done when the result is right and there is no finding.

#include <cstdio>
#include <vector>

// For blocks of 256 threads: one for each level.
__global__ void count_levels(const unsigned char* image, int* counts,
                             int pixels) {
  __shared__ int block_counts[256];
  const int t = threadIdx.x;
  block_counts[t] = 0;
  __syncthreads();

  for (int i = blockIdx.x * 256 + t; i < pixels; i += gridDim.x * 256) {
    atomicAdd(&block_counts[image[i]], 1);
  }
  __syncthreads();

  counts[t] += block_counts[t];
}

int main() {
  const int n = 128, pixels = n * n;
  std::vector<unsigned char> image(pixels);
  std::vector<int> counts(256), expected(256);
  for (int i = 0; i < pixels; ++i) {
    const int dx = i % n - n / 2, dy = i / n - n / 2;
    image[i] = 255 * 500 / (500 + dx * dx + dy * dy);
    ++expected[image[i]];
  }

  unsigned char* d_image;
  int* d_counts;
  cudaMalloc(&d_image, pixels);
  cudaMalloc(&d_counts, 256 * sizeof(int));
  cudaMemcpy(d_image, image.data(), pixels, cudaMemcpyHostToDevice);
  cudaMemset(d_counts, 0, 256 * sizeof(int));
  count_levels<<<8, 256>>>(d_image, d_counts, pixels);
  cudaMemcpy(counts.data(), d_counts, 256 * sizeof(int),
             cudaMemcpyDeviceToHost);
  cudaFree(d_image);
  cudaFree(d_counts);

  const bool right = counts == expected;
  std::printf("count: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
