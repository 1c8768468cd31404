// Matrix multiply: loading a tile once, and using it many times.
//
// Each thread computes one element of c = a * b. In multiply_global it loads a
// whole row of a and a whole column of b, although its neighbours load the same
// ones.
//
// In multiply_shared the block loads a tile of each matrix together, one
// element for each thread, and every thread then reads those tiles. Compare the
// requests to global memory: tiles of 16 by 16 make 16 times fewer loads. On a
// GPU this kernel is faster, but by far less than that, because the caches
// already served most of the repeated loads.
//
// Try tiles of 8 and of 32. Then remove either __syncthreads(), and see which
// two lines race.

#include <cstdio>
#include <cstdlib>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 192;  // rows and columns
#else
constexpr int n = 1024;  // rows and columns
#endif
constexpr int tile_size = 16;  // rows and columns of a tile, and of a block
static_assert(n >= 1 && tile_size >= 1 && tile_size <= 32);

__global__ void multiply_global(const float* a, const float* b, float* c) {
  const int x = blockIdx.x * tile_size + threadIdx.x;
  const int y = blockIdx.y * tile_size + threadIdx.y;
  if (x >= n || y >= n) return;

  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

__global__ void multiply_shared(const float* a, const float* b, float* c) {
  __shared__ float a_tile[tile_size][tile_size];
  __shared__ float b_tile[tile_size][tile_size];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int x = blockIdx.x * tile_size + tx;
  const int y = blockIdx.y * tile_size + ty;

  // A thread beyond the edge cannot return early: it still helps to load.
  float sum = 0;
  for (int first = 0; first < n; first += tile_size) {
    a_tile[ty][tx] = y < n && first + tx < n ? a[y * n + first + tx] : 0;
    b_tile[ty][tx] = x < n && first + ty < n ? b[(first + ty) * n + x] : 0;
    __syncthreads();  // the tiles are full before anyone reads them
    for (int k = 0; k < tile_size; ++k) sum += a_tile[ty][k] * b_tile[k][tx];
    __syncthreads();  // everyone has read them before they are overwritten
  }
  if (x < n && y < n) c[y * n + x] = sum;
}

bool check(const char* version, const float* d_c, const std::vector<float>& a,
           const std::vector<float>& b) {
  std::vector<float> c(n * n);
  cudaMemcpy(c.data(), d_c, n * n * sizeof(float), cudaMemcpyDeviceToHost);

  // The host is slow, so it checks only a sample of a large matrix.
  int wrong = 0;
  for (int i = n * n - 1; i >= 0; i -= n <= 256 ? 1 : 1021) {
    const int y = i / n, x = i % n;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
    wrong += c[i] != sum;
  }

  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) std::puts(cudaGetErrorString(error));
  const bool right = error == cudaSuccess && wrong == 0;
  std::printf("%s: %s\n", version, right ? "right" : "WRONG");
  return right;
}

int main() {
  // A diagonal band, and rings. Small whole numbers keep every sum exact.
  std::vector<float> a(n * n), b(n * n);
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const int dx = x - n / 2, dy = y - n / 2;
      a[y * n + x] = std::abs(x - y) < 4 ? 100 : 1;
      b[y * n + x] = (dx * dx + dy * dy) / n % 16;
    }
  }

  const size_t bytes = n * n * sizeof(float);
  float *d_a, *d_b, *d_c;
  cudaMalloc(&d_a, bytes);
  cudaMalloc(&d_b, bytes);
  cudaMalloc(&d_c, bytes);
  cudaMemcpy(d_a, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b.data(), bytes, cudaMemcpyHostToDevice);

  const int tiles = (n + tile_size - 1) / tile_size;
  const dim3 grid(tiles, tiles), block(tile_size, tile_size);

  cudaMemset(d_c, 0, bytes);
  multiply_global<<<grid, block>>>(d_a, d_b, d_c);
  bool right = check("global", d_c, a, b);

  cudaMemset(d_c, 0, bytes);
  multiply_shared<<<grid, block>>>(d_a, d_b, d_c);
  right &= check("shared", d_c, a, b);

  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
  return right ? 0 : 1;
}
