// Matrix multiply exercise: find the mistake in a product of two matrices.
//
// This program should multiply a tall matrix, of n rows and m columns, by a
// wide one, of m rows and n columns.
//
// It has one mistake. Look for it by reading, and then see whether the findings
// agree. You are done when the result is right and there is no finding.

#include <cstdio>
#include <vector>

__global__ void multiply(const float* a, const float* b, float* c, int n,
                         int m) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;

  float sum = 0;
  for (int k = 0; k < m; ++k) sum += a[y * m + k] * b[k * n + x];
  c[y * n + x] = sum;
}

int main() {
  const int n = 600, m = 4;
  std::vector<float> a(n * m), b(m * n), c(n * n), expected(n * n);
  for (int i = 0; i < n * m; ++i) {
    a[i] = i / 100;
    b[i] = i % 100;
  }
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      for (int k = 0; k < m; ++k) {
        expected[y * n + x] += a[y * m + k] * b[k * n + x];
      }
    }
  }

  float *d_a, *d_b, *d_c;
  cudaMalloc(&d_a, n * m * sizeof(float));
  cudaMalloc(&d_b, m * n * sizeof(float));
  cudaMalloc(&d_c, n * n * sizeof(float));
  cudaMemcpy(d_a, a.data(), n * m * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b.data(), m * n * sizeof(float), cudaMemcpyHostToDevice);
  const dim3 threads(16, 16), blocks((n + 15) / 16, (n + 15) / 16);
  multiply<<<threads, blocks>>>(d_a, d_b, d_c, n, m);
  cudaMemcpy(c.data(), d_c, n * n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);

  const bool right = c == expected;
  std::printf("multiply: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
