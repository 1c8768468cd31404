// Reduction: summing in a tree, and keeping a warp's lanes together.
//
// sum_global adds every element to the total with an atomic. sum_shared first
// adds a block's elements in pairs, then pairs of pairs, and needs only one
// atomic for the block.
//
// But the threads that still work in that tree lie ever further apart, so warps
// run with most of their lanes idle. sum_packed gives the work to the first
// threads instead, and whole warps can rest. Compare the active lanes on the
// line that adds, and the shared requests: 150 for a block become 45.
//
// sum_shuffle lets the lanes of a warp read each other's registers, and needs
// one barrier in place of nine. On a GPU it is faster than sum_shared. Try
// blocks of 32 and of 1024 threads.

#include <cstdio>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 65536;  // elements
#else
constexpr int n = 16000000;  // elements
#endif
constexpr int block_size = 256;  // threads in a block: a power of two
static_assert(n >= 1 && block_size >= 32 && block_size <= 1024);
static_assert((block_size & (block_size - 1)) == 0, "must be a power of two");

__global__ void sum_global(const int* in, int* total) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i < n) atomicAdd(total, in[i]);
}

__global__ void sum_shared(const int* in, int* total) {
  __shared__ int sums[block_size];
  const int t = threadIdx.x, i = blockIdx.x * block_size + t;
  sums[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (int gap = 1; gap < block_size; gap *= 2) {
    if (t % (2 * gap) == 0) sums[t] += sums[t + gap];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, sums[0]);
}

__global__ void sum_packed(const int* in, int* total) {
  __shared__ int sums[block_size];
  const int t = threadIdx.x, i = blockIdx.x * block_size + t;
  sums[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (int gap = block_size / 2; gap > 0; gap /= 2) {
    if (t < gap) sums[t] += sums[t + gap];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, sums[0]);
}

// Lane 0 gets the sum of the warp's 32 values.
__device__ int warp_sum(int value) {
  for (int gap = 16; gap > 0; gap /= 2) {
    value += __shfl_down_sync(0xffffffff, value, gap);
  }
  return value;
}

__global__ void sum_shuffle(const int* in, int* total) {
  __shared__ int sums[block_size / 32];
  const int t = threadIdx.x, i = blockIdx.x * block_size + t;
  int sum = warp_sum(i < n ? in[i] : 0);
  if (t % 32 == 0) sums[t / 32] = sum;
  __syncthreads();

  if (t < 32) sum = warp_sum(t < block_size / 32 ? sums[t] : 0);
  if (t == 0) atomicAdd(total, sum);
}

bool check(const char* version, const int* d_total, int expected) {
  int total = 0;
  cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost);
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) std::puts(cudaGetErrorString(error));
  const bool right = error == cudaSuccess && total == expected;
  std::printf("%s: %s\n", version, right ? "right" : "WRONG");
  return right;
}

int main() {
  std::vector<int> in(n);
  int expected = 0;
  for (int i = 0; i < n; ++i) {
    in[i] = 1 + (i % 256 + i / 256) / 10 % 10;  // diagonal stripes
    expected += in[i];
  }

  int *d_in, *d_total;
  cudaMalloc(&d_in, n * sizeof(int));
  cudaMalloc(&d_total, sizeof(int));
  cudaMemcpy(d_in, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);

  const int blocks = (n + block_size - 1) / block_size;

  cudaMemset(d_total, 0, sizeof(int));
  sum_global<<<blocks, block_size>>>(d_in, d_total);
  bool right = check("global", d_total, expected);

  cudaMemset(d_total, 0, sizeof(int));
  sum_shared<<<blocks, block_size>>>(d_in, d_total);
  right &= check("shared", d_total, expected);

  cudaMemset(d_total, 0, sizeof(int));
  sum_packed<<<blocks, block_size>>>(d_in, d_total);
  right &= check("packed", d_total, expected);

  cudaMemset(d_total, 0, sizeof(int));
  sum_shuffle<<<blocks, block_size>>>(d_in, d_total);
  right &= check("shuffle", d_total, expected);

  cudaFree(d_in);
  cudaFree(d_total);
  return right ? 0 : 1;
}
