// Transpose: coalescing through a tile, and its bank conflicts.
//
// A transpose reads rows and writes columns. In transpose_global, a warp's load
// touches 4 sectors, but its store touches 32: one for each lane.
//
// transpose_shared turns each tile over in shared memory, so that its load and
// its store both touch 4. But now a warp reads a column of the tile. Shared
// memory has 32 banks, and word w lies in bank w mod 32, so that whole column
// is in one bank and the lanes take 32 turns.
//
// Find the line with the bank conflicts. Then raise the padding until they are
// gone, which on a GPU makes this the faster kernel by far. Why does a padding
// of 2 leave some conflicts, and one of 32 all of them?

#include <cstdio>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 256;  // rows and columns
#else
constexpr int n = 2048;  // rows and columns
#endif
constexpr int tile_size = 32;  // rows and columns of a tile, and of a block
constexpr int padding = 0;     // unused floats after each row of the tile
static_assert(n >= 1 && tile_size >= 1 && tile_size <= 32 && padding >= 0);

__global__ void transpose_global(const float* in, float* out) {
  const int x = blockIdx.x * tile_size + threadIdx.x;
  const int y = blockIdx.y * tile_size + threadIdx.y;
  if (x < n && y < n) out[x * n + y] = in[y * n + x];
}

__global__ void transpose_shared(const float* in, float* out) {
  __shared__ float tile[tile_size][tile_size + padding];

  int x = blockIdx.x * tile_size + threadIdx.x;
  int y = blockIdx.y * tile_size + threadIdx.y;
  if (x < n && y < n) tile[threadIdx.y][threadIdx.x] = in[y * n + x];
  __syncthreads();

  // The block moves to the mirrored tile, and its warps still lie along rows.
  x = blockIdx.y * tile_size + threadIdx.x;
  y = blockIdx.x * tile_size + threadIdx.y;
  if (x < n && y < n) out[y * n + x] = tile[threadIdx.x][threadIdx.y];
}

bool check(const char* version, const float* d_out,
           const std::vector<float>& expected) {
  std::vector<float> out(expected.size());
  cudaMemcpy(out.data(), d_out, out.size() * sizeof(float),
             cudaMemcpyDeviceToHost);
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) std::puts(cudaGetErrorString(error));
  const bool right = error == cudaSuccess && out == expected;
  std::printf("%s: %s\n", version, right ? "right" : "WRONG");
  return right;
}

int main() {
  std::vector<float> in(n * n), expected(n * n);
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

  const int tiles = (n + tile_size - 1) / tile_size;
  const dim3 grid(tiles, tiles), block(tile_size, tile_size);

  cudaMemset(d_out, 0, bytes);
  transpose_global<<<grid, block>>>(d_in, d_out);
  bool right = check("global", d_out, expected);

  cudaMemset(d_out, 0, bytes);
  transpose_shared<<<grid, block>>>(d_in, d_out);
  right &= check("shared", d_out, expected);

  cudaFree(d_in);
  cudaFree(d_out);
  return right ? 0 : 1;
}
