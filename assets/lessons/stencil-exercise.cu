// Stencil exercise: find the mistake in a step of heat flow.
//
// This program should replace each inner cell of a plate by the mean of its
// four neighbours, and leave zeros round the edge.
//
// It has one mistake. Look for it by reading, and then see whether the findings
// agree. You are done when the result is right and there is no finding.

#include <cstdio>
#include <vector>

__global__ void relax(const float* in, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1) return;

  const int i = y * n + x;
  out[i] = (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]) / 4;
}

int main() {
  const int n = 128, cells = n * n;
  std::vector<float> in(cells), out(cells), expected(cells);
  for (int i = 0; i < cells; ++i) {
    const int dx = i % n - n / 2, dy = i / n - n / 2;
    in[i] = 500000 / (500 + dx * dx + dy * dy);
  }
  for (int y = 1; y < n - 1; ++y) {
    for (int x = 1; x < n - 1; ++x) {
      const int i = y * n + x;
      expected[i] = (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]) / 4;
    }
  }

  float *d_in, *d_out;
  cudaMalloc(&d_in, cells * sizeof(float));
  cudaMalloc(&d_out, cells * sizeof(float));
  cudaMemcpy(d_in, in.data(), in.size(), cudaMemcpyHostToDevice);
  cudaMemset(d_out, 0, cells * sizeof(float));
  relax<<<dim3((n + 31) / 32, (n + 7) / 8), dim3(32, 8)>>>(d_in, d_out, n);
  cudaMemcpy(out.data(), d_out, cells * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_out);

  const bool right = out == expected;
  std::printf("relax: %s\n", right ? "right" : "WRONG");
  return right ? 0 : 1;
}
