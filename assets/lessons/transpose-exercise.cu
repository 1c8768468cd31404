// Transpose exercise: find the mistake in a tiled transpose.
//
// This program should transpose a square matrix, through tiles in shared
// memory.
//
// It has one mistake. Look for it by reading, and then see whether the findings
// agree. You are done when the result is right and there is no finding.

#include <cstdio>
#include <vector>

__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[32][33];

  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 32 + threadIdx.y;
  if (x < n && y < n) tile[threadIdx.y][threadIdx.x] = in[y * n + x];

  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  if (x < n && y < n) out[y * n + x] = tile[threadIdx.x][threadIdx.y];
}

int main() {
  const int n = 128;
  std::vector<float> in(n * n), out(n * n), expected(n * n);
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const float stripes = x + y % 50 * 4;
      in[y * n + x] = stripes;
      expected[x * n + y] = stripes;
    }
  }

  const size_t bytes = n * n * sizeof(float);
  float *d_in, *d_out;
  cudaMalloc(&d_in, bytes);
  cudaMalloc(&d_out, bytes);
  cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice);
  const int tiles = (n + 31) / 32;
  transpose<<<dim3(tiles, tiles), dim3(32, 32)>>>(d_in, d_out, n);
  cudaMemcpy(out.data(), d_out, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_out);

  const bool right = out == expected;
  std::printf("transpose: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
