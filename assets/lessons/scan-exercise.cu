// Scan exercise: find the mistake in the running totals of rows.
//
// This program should replace each element of a square table by the sum of its
// row up to there. A block takes a row.
//
// It has one mistake. Look for it by reading, and then see whether the findings
// agree. You are done when the result is right and there is no finding.

#include <cstdio>
#include <vector>

// For rows of 128 elements, and blocks of 128 threads.
__global__ void scan_rows(const int* in, int* out) {
  __shared__ int row[128];
  const int t = threadIdx.x, i = blockIdx.x * 128 + t;
  row[t] = in[i];

  for (int gap = 1; gap < 128; gap *= 2) {
    __syncthreads();
    const int left = t >= gap ? row[t - gap] : 0;
    __syncthreads();
    row[t] += left;
  }
  out[i] = row[t];
}

int main() {
  const int n = 128;
  std::vector<int> in(n * n), out(n * n), expected(n * n);
  for (int y = 0; y < n; ++y) {
    int sum = 0;
    for (int x = 0; x < n; ++x) {
      in[y * n + x] = (x + y) / 8 % 8;
      sum += in[y * n + x];
      expected[y * n + x] = sum;
    }
  }

  const size_t bytes = n * n * sizeof(int);
  int *d_in, *d_out;
  cudaMalloc(&d_in, bytes);
  cudaMalloc(&d_out, bytes);
  cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice);
  scan_rows<<<n, 128>>>(d_in, d_out);
  cudaMemcpy(out.data(), d_out, bytes, cudaMemcpyHostToDevice);
  cudaFree(d_in);
  cudaFree(d_out);

  const bool right = out == expected;
  std::printf("scan: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
