// Stencil: when a tile does not pay, and what registers can do.
//
// Heat spreads across a plate for one step: each cell mixes with its four
// neighbours. diffuse_global makes about 5 loads for a warp, and the caches
// serve most of them.
//
// diffuse_shared cuts the global loads to about half. But add its shared
// requests, and it makes more requests than before, with a barrier as well. A
// value that is used only five times does not repay that, so on a GPU expect no
// gain. Compare the convolution, which uses each 49 times.
//
// diffuse_column needs no tile. Each thread walks down a column, and keeps in
// registers the two cells that it will want again. Try longer and shorter
// walks: how few loads can a cell take?

#include <cstdio>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 256;  // rows and columns
#else
constexpr int n = 2048;  // rows and columns
#endif
constexpr int block_width = 32;  // threads across a block
constexpr int block_height = 8;  // threads down a block
constexpr int walk = 8;          // cells for each thread of diffuse_column
static_assert(n >= 1 && walk >= 1 && block_width >= 1 && block_height >= 1);
static_assert(block_width * block_height <= 1024);

// The plate is held at zero beyond its edges.
__host__ __device__ float cell(const float* plate, int x, int y) {
  return x >= 0 && x < n && y >= 0 && y < n ? plate[y * n + x] : 0;
}

__global__ void diffuse_global(const float* in, float* out) {
  const int x = blockIdx.x * block_width + threadIdx.x;
  const int y = blockIdx.y * block_height + threadIdx.y;
  if (x >= n || y >= n) return;

  float sum = 4 * cell(in, x, y);
  sum += cell(in, x - 1, y) + cell(in, x + 1, y);
  sum += cell(in, x, y - 1) + cell(in, x, y + 1);
  out[y * n + x] = sum / 8;
}

__global__ void diffuse_shared(const float* in, float* out) {
  __shared__ float tile[block_height + 2][block_width + 2];
  const int left = blockIdx.x * block_width, top = blockIdx.y * block_height;

  for (int j = threadIdx.y; j < block_height + 2; j += block_height) {
    for (int i = threadIdx.x; i < block_width + 2; i += block_width) {
      tile[j][i] = cell(in, left + i - 1, top + j - 1);
    }
  }
  __syncthreads();

  const int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x >= n || y >= n) return;

  const int i = threadIdx.x + 1, j = threadIdx.y + 1;
  float sum = 4 * tile[j][i];
  sum += tile[j][i - 1] + tile[j][i + 1];
  sum += tile[j - 1][i] + tile[j + 1][i];
  out[y * n + x] = sum / 8;
}

__global__ void diffuse_column(const float* in, float* out) {
  const int x = blockIdx.x * block_width + threadIdx.x;
  const int top = (blockIdx.y * block_height + threadIdx.y) * walk;
  if (x >= n) return;

  float above = cell(in, x, top - 1), centre = cell(in, x, top);
  for (int y = top; y < top + walk && y < n; ++y) {
    const float below = cell(in, x, y + 1);
    float sum = 4 * centre;
    sum += cell(in, x - 1, y) + cell(in, x + 1, y);
    sum += above + below;
    out[y * n + x] = sum / 8;
    above = centre;
    centre = below;
  }
}

int divide_up(int count, int size) { return (count + size - 1) / size; }

bool check(const char* version, const float* d_out,
           const std::vector<float>& in) {
  std::vector<float> out(n * n);
  cudaMemcpy(out.data(), d_out, n * n * sizeof(float), cudaMemcpyDeviceToHost);

  // The host is slow, so it checks only a sample of a large plate.
  int wrong = 0;
  for (int i = n * n - 1; i >= 0; i -= n <= 512 ? 1 : 31) {
    const int x = i % n, y = i / n;
    float sum = 4 * in[i];
    sum += cell(in.data(), x - 1, y) + cell(in.data(), x + 1, y);
    sum += cell(in.data(), x, y - 1) + cell(in.data(), x, y + 1);
    wrong += out[i] != sum / 8;
  }

  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) std::puts(cudaGetErrorString(error));
  const bool right = error == cudaSuccess && wrong == 0;
  std::printf("%s: %s\n", version, right ? "right" : "WRONG");
  return right;
}

int main() {
  // A hot spot. Whole numbers keep every sum exact.
  std::vector<float> in(n * n);
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const float dx = 8.0f * x / n - 3, dy = 8.0f * y / n - 4;
      in[y * n + x] = int(1000 / (1 + dx * dx + dy * dy));
    }
  }

  const size_t bytes = n * n * sizeof(float);
  float *d_in, *d_out;
  cudaMalloc(&d_in, bytes);
  cudaMalloc(&d_out, bytes);
  cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice);

  const dim3 block(block_width, block_height);
  const dim3 grid(divide_up(n, block_width), divide_up(n, block_height));

  cudaMemset(d_out, 0, bytes);
  diffuse_global<<<grid, block>>>(d_in, d_out);
  bool right = check("global", d_out, in);

  cudaMemset(d_out, 0, bytes);
  diffuse_shared<<<grid, block>>>(d_in, d_out);
  right &= check("shared", d_out, in);

  cudaMemset(d_out, 0, bytes);
  const dim3 shorter_grid(grid.x, divide_up(n, block_height * walk));
  diffuse_column<<<shorter_grid, block>>>(d_in, d_out);
  right &= check("column", d_out, in);

  cudaFree(d_in);
  cudaFree(d_out);
  return right ? 0 : 1;
}
