// Arrays whose names, types and shapes are each told by something else.

#include <cstdio>
#include <vector>

#define COLUMNS 40
constexpr int rows = 24;

__constant__ float weights[3];
using Level = short;

__global__ void fill_picture(float* picture) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < COLUMNS && y < rows - 1) picture[y * COLUMNS + x] = weights[1] * (x + 100 * y);  // fill
}

__global__ void mark_board(unsigned char* board, size_t pitch) { board[threadIdx.y * pitch + threadIdx.x] = 7; }

__global__ void spread(const Level* levels, void* opaque, int width, int height) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < width * height) static_cast<int*>(opaque)[i] = levels[i / 4] - 1;
}

__global__ void overrun(float* picture, int count) {
  __shared__ float window[64];
  for (int step = 0; step < count; ++step) window[threadIdx.x + 8 * step] = picture[step];  // overrun
  __syncthreads();
  if (threadIdx.x == 0) picture[100] = window[0];
}

int main(int count, char**) {
  float *d_unused = nullptr, *d_picture = nullptr;
  unsigned char* d_board = nullptr;
  Level* d_levels = nullptr;
  void* d_opaque = nullptr;
  double* d_spare = nullptr;
  size_t pitch = 0;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMalloc(&d_picture, COLUMNS * rows * sizeof(float));  // allocate
  cudaMallocPitch(&d_board, &pitch, 10, 6);
  cudaMalloc(&d_levels, 30 * sizeof(Level));
  cudaMalloc(&d_opaque, 480);
  cudaMalloc(&d_spare, 800);
  cudaMalloc(&d_unused, 12);
  const float given[]{0, 0.5f, 0};
  cudaMemcpyToSymbol(weights, given, sizeof given);
  cudaMemset(d_levels, 0, 30 * sizeof(Level));

  fill_picture<<<dim3((COLUMNS + 15) / 16, 3), dim3(16, 8)>>>(d_picture);
  mark_board<<<1, dim3(10, 6), 0, stream>>>(d_board, pitch);
  cudaStreamSynchronize(stream);
  spread<<<2, 64>>>(d_levels, d_opaque, 15, 8);
  if (count > 1) {
    overrun<<<1, 8>>>(d_picture, 12);
    spread<<<0, 64>>>(d_levels, d_opaque, 15, 8);
  }
  cudaFree(d_picture);
  std::puts("done");
}
