// Convolution exercise: find the mistake in a moving sum.
//
// This program should replace each sample of a signal by the sum of the five
// around it. The signal is zero beyond its ends.
//
// It has one mistake. Look for it by reading, and then see whether the findings
// agree. You are done when the result is right and there is no finding.

#include <cstdio>
#include <vector>

// For blocks of 256 threads.
__global__ void smooth(const float* in, float* out, int n) {
  __shared__ float tile[256 + 4];
  const int t = threadIdx.x, first = blockIdx.x * 256;

  for (int j = t; j < 256 + 4; j += 256) {
    const int i = first + j - 2;
    if (i >= 0 && i < n) tile[j] = in[i];
  }
  __syncthreads();

  if (first + t >= n) return;
  float sum = 0;
  for (int j = 0; j < 5; ++j) sum += tile[t + j];
  out[first + t] = sum;
}

int main() {
  const int n = 3072;
  std::vector<float> in(n), out(n), expected(n);
  for (int i = 0; i < n; ++i) in[i] = 1 + i % 64 + i / 64;
  for (int i = 0; i < n; ++i) {
    for (int j = i - 2; j <= i + 2; ++j) {
      if (j >= 0 && j < n) expected[i] += in[j];
    }
  }

  const size_t bytes = n * sizeof(float);
  float *d_in, *d_out;
  cudaMalloc(&d_in, bytes);
  cudaMalloc(&d_out, bytes);
  cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice);
  smooth<<<(n + 255) / 256, 256>>>(d_in, d_out, n);
  cudaMemcpy(out.data(), d_out, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_out);

  const bool right = out == expected;
  std::printf("smooth: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
