// The Game of Life with two mistakes: its grid and block are swapped, and its kernel ignores the pitch.

#include <cstdio>
#include <vector>

const int width = 96;
const int height = 192;

__global__ void life_step(const unsigned char* in, unsigned char* out, size_t pitch) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const size_t row = width;  // row
  int around = -in[y * row + x];
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) around += in[(y + dy + height) % height * row + (x + dx + width) % width];
  }
  out[y * row + x] = around == 3 || (around == 2 && in[y * row + x]);
}

int main() {
  // Blinkers lie down, and stand up in the next generation.
  std::vector<unsigned char> board(width * height), next(width * height), expected(width * height);
  for (int y = 4; y < height; y += 8) {
    for (int x = 4; x < width; x += 8) {
      for (int i = -1; i <= 1; ++i) board[y * width + x + i] = expected[(y + i) * width + x] = 1;
    }
  }
  unsigned char *d_in, *d_out;
  size_t pitch;
  cudaMallocPitch(&d_in, &pitch, width, height);
  cudaMallocPitch(&d_out, &pitch, width, height);
  cudaMemcpy2D(d_in, pitch, board.data(), width, width, height, cudaMemcpyHostToDevice);
  const dim3 block(4, 4), grid(width / 4, height / 4);
  life_step<<<block, grid>>>(d_in, d_out, pitch);  // launch
  cudaMemcpy2D(next.data(), width, d_out, pitch, width, height, cudaMemcpyDeviceToHost);
  std::puts(next == expected ? "right" : "wrong");
  return next != expected;
}
