// Reduction exercise: find the mistake in the sum of an array.
//
// This program should add up an array, with a tree in each block.
//
// It has one mistake. Look for it by reading, and then see whether the findings
// agree. You are done when the result is right and there is no finding.

#include <cstdio>
#include <vector>

// For blocks of 256 threads.
__global__ void sum(const int* in, int* total, int n) {
  __shared__ int sums[256];
  const int t = threadIdx.x, i = blockIdx.x * 256 + t;
  sums[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (int gap = 128; gap > 0; gap /= 2) {
    if (t < gap) sums[t] += sums[t + gap];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, sums[0]);
}

int main() {
  const int n = 10000;
  std::vector<int> in(n);
  int total = 0, expected = 0;
  for (int i = 0; i < n; ++i) {
    in[i] = i % 100 + i / 100;
    expected += in[i];
  }

  int *d_in, *d_total;
  cudaMalloc(&d_in, n * sizeof(int));
  cudaMalloc(&d_total, sizeof(int));
  cudaMemcpy(d_in, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  sum<<<(n + 255) / 256, 256>>>(d_in, d_total, n);
  cudaMemcpy(&total, d_total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_total);

  const bool right = total == expected;
  std::printf("sum: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
