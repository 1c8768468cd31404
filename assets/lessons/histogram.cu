// Histogram: atomics, and a private copy of the bins for each block.
//
// Many threads add to the same bin, so each addition must be atomic. In
// count_global, every pixel of the image goes to the same few counters in
// global memory, where additions to one address take turns.
//
// In count_shared each block counts into bins of its own in shared memory, and
// adds those to the global ones at the end. Look at the atomic requests on each
// line: there are a few more in all, but at the simulator's size only 1 in 65
// goes to global memory. On a GPU this kernel is many times faster.
//
// Try more blocks, until merging the bins is as much work as counting. Then
// replace an atomicAdd by +=, and see what is lost.

#include <cstdio>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 512;      // rows and columns
constexpr int blocks = 16;  // blocks in the grid
#else
constexpr int n = 4000;      // rows and columns
constexpr int blocks = 512;  // blocks in the grid
#endif
constexpr int block_size = 256;  // threads in a block
constexpr int bins = 256;        // equal ranges of the levels 0 to 255
static_assert(n >= 1 && blocks >= 1 && block_size >= 1 && block_size <= 1024);
static_assert(bins >= 1 && bins <= 256);

__global__ void count_global(const unsigned char* image, int* counts) {
  const int thread = blockIdx.x * block_size + threadIdx.x;
  for (int i = thread; i < n * n; i += blocks * block_size) {
    atomicAdd(&counts[image[i] * bins / 256], 1);
  }
}

__global__ void count_shared(const unsigned char* image, int* counts) {
  __shared__ int block_counts[bins];
  for (int bin = threadIdx.x; bin < bins; bin += block_size) {
    block_counts[bin] = 0;
  }
  __syncthreads();

  const int thread = blockIdx.x * block_size + threadIdx.x;
  for (int i = thread; i < n * n; i += blocks * block_size) {
    atomicAdd(&block_counts[image[i] * bins / 256], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < bins; bin += block_size) {
    atomicAdd(&counts[bin], block_counts[bin]);
  }
}

bool check(const char* version, const int* d_counts,
           const std::vector<int>& expected) {
  std::vector<int> counts(expected.size());
  cudaMemcpy(counts.data(), d_counts, counts.size() * sizeof(int),
             cudaMemcpyDeviceToHost);
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) std::puts(cudaGetErrorString(error));
  const bool right = error == cudaSuccess && counts == expected;
  std::printf("%s: %s\n", version, right ? "right" : "WRONG");
  return right;
}

int main() {
  // A bright spot on a dark ground, so that the low bins are crowded.
  std::vector<unsigned char> image(n * n);
  std::vector<int> expected(bins);
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const float dx = 6.0f * x / n - 3, dy = 6.0f * y / n - 3;
      const int level = 255 / (1 + dx * dx + dy * dy);
      image[y * n + x] = level;
      ++expected[level * bins / 256];
    }
  }

  unsigned char* d_image;
  int* d_counts;
  cudaMalloc(&d_image, n * n);
  cudaMalloc(&d_counts, bins * sizeof(int));
  cudaMemcpy(d_image, image.data(), n * n, cudaMemcpyHostToDevice);

  cudaMemset(d_counts, 0, bins * sizeof(int));
  count_global<<<blocks, block_size>>>(d_image, d_counts);
  bool right = check("global", d_counts, expected);

  cudaMemset(d_counts, 0, bins * sizeof(int));
  count_shared<<<blocks, block_size>>>(d_image, d_counts);
  right &= check("shared", d_counts, expected);

  cudaFree(d_image);
  cudaFree(d_counts);
  return right ? 0 : 1;
}
