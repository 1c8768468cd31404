// Vector add exercise: find the mistake in a sum of two arrays.
//
// This program should compute c = a + b, with a thread for each element.
//
// It has one mistake. Look for it by reading, and then see whether the findings
// agree. You are done when the result is right and there is no finding.

#include <cstdio>
#include <vector>

__global__ void add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n) return;
  c[i] = a[i] + b[i];
}

int main() {
  const int n = 1000, block_size = 256;
  std::vector<float> a(n), b(n), c(n), expected(n);
  for (int i = 0; i < n; ++i) {
    a[i] = i % 100;
    b[i] = i / 10;
    expected[i] = a[i] + b[i];
  }

  const size_t bytes = n * sizeof(float);
  float *d_a, *d_b, *d_c;
  cudaMalloc(&d_a, bytes);
  cudaMalloc(&d_b, bytes);
  cudaMalloc(&d_c, bytes);
  cudaMemcpy(d_a, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b.data(), bytes, cudaMemcpyHostToDevice);
  add<<<(n + block_size - 1) / block_size, block_size>>>(d_a, d_b, d_c, n);
  cudaMemcpy(c.data(), d_c, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);

  const bool right = c == expected;
  std::printf("add: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
