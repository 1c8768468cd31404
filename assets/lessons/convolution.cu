// Convolution: constant memory for the weights, and a tile with a halo.
//
// Each pixel becomes a weighted sum of the 7 by 7 pixels around it. blur_global
// loads every pixel and every weight from global memory, which is up to 98
// requests for a warp.
//
// All the lanes of a warp want the same weight at the same moment, which is
// what constant memory is for. blur_constant keeps the weights there, and makes
// half the requests. blur_shared then loads the block's pixels once, with a
// halo of neighbours all round, and makes fewer than 4.
//
// Raise the radius, and see how each count grows. Then shrink the block: how
// much of the tile is halo?

#include <algorithm>
#include <cstdio>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 256;  // rows and columns
#else
constexpr int n = 2048;  // rows and columns
#endif
constexpr int radius = 3;        // pixels that the blur reaches each way
constexpr int block_width = 32;  // threads across a block
constexpr int block_height = 8;  // threads down a block
static_assert(n >= 1 && radius >= 0 && radius <= 16);
static_assert(block_width >= 1 && block_height >= 1);
static_assert(block_width * block_height <= 1024);

constexpr int span = 2 * radius + 1;
__constant__ float c_weights[span * span];

// The image is black beyond its edges.
__host__ __device__ float pixel(const float* image, int x, int y) {
  return x >= 0 && x < n && y >= 0 && y < n ? image[y * n + x] : 0;
}

__global__ void blur_global(const float* in, const float* weights, float* out) {
  const int x = blockIdx.x * block_width + threadIdx.x;
  const int y = blockIdx.y * block_height + threadIdx.y;
  if (x >= n || y >= n) return;

  float sum = 0;
  for (int j = 0; j < span; ++j) {
    for (int i = 0; i < span; ++i) {
      const float value = pixel(in, x + i - radius, y + j - radius);
      sum += weights[j * span + i] * value;
    }
  }
  out[y * n + x] = sum;
}

__global__ void blur_constant(const float* in, float* out) {
  const int x = blockIdx.x * block_width + threadIdx.x;
  const int y = blockIdx.y * block_height + threadIdx.y;
  if (x >= n || y >= n) return;

  float sum = 0;
  for (int j = 0; j < span; ++j) {
    for (int i = 0; i < span; ++i) {
      const float value = pixel(in, x + i - radius, y + j - radius);
      sum += c_weights[j * span + i] * value;
    }
  }
  out[y * n + x] = sum;
}

__global__ void blur_shared(const float* in, float* out) {
  __shared__ float tile[block_height + 2 * radius][block_width + 2 * radius];
  const int left = blockIdx.x * block_width, top = blockIdx.y * block_height;

  // The tile is larger than the block, so some threads load several pixels.
  for (int j = threadIdx.y; j < block_height + 2 * radius; j += block_height) {
    for (int i = threadIdx.x; i < block_width + 2 * radius; i += block_width) {
      tile[j][i] = pixel(in, left + i - radius, top + j - radius);
    }
  }
  __syncthreads();

  const int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x >= n || y >= n) return;

  float sum = 0;
  for (int j = 0; j < span; ++j) {
    for (int i = 0; i < span; ++i) {
      const float value = tile[threadIdx.y + j][threadIdx.x + i];
      sum += c_weights[j * span + i] * value;
    }
  }
  out[y * n + x] = sum;
}

bool check(const char* version, const float* d_out,
           const std::vector<float>& in, const std::vector<float>& weights) {
  std::vector<float> out(n * n);
  cudaMemcpy(out.data(), d_out, n * n * sizeof(float), cudaMemcpyDeviceToHost);

  // The host is slow, so it checks only a sample of a large image.
  int wrong = 0;
  for (int p = n * n - 1; p >= 0; p -= n <= 512 ? 1 : 251) {
    const int x = p % n, y = p / n;
    float sum = 0;
    for (int j = 0; j < span; ++j) {
      for (int i = 0; i < span; ++i) {
        sum += weights[j * span + i] *
               pixel(in.data(), x + i - radius, y + j - radius);
      }
    }
    wrong += out[p] != sum;
  }

  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) std::puts(cudaGetErrorString(error));
  const bool right = error == cudaSuccess && wrong == 0;
  std::printf("%s: %s\n", version, right ? "right" : "WRONG");
  return right;
}

int main() {
  // Rings, and a pyramid of weights. Whole numbers keep every sum exact.
  std::vector<float> in(n * n), weights(span * span);
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      const int dx = x - n / 2, dy = y - n / 2;
      in[y * n + x] = (dx * dx + dy * dy) / n % 16;
    }
  }
  for (int j = 0; j < span; ++j) {
    for (int i = 0; i < span; ++i) {
      weights[j * span + i] =
          std::min(i + 1, span - i) * std::min(j + 1, span - j);
    }
  }

  const size_t bytes = n * n * sizeof(float);
  const size_t weight_bytes = span * span * sizeof(float);
  float *d_in, *d_weights, *d_out;
  cudaMalloc(&d_in, bytes);
  cudaMalloc(&d_weights, weight_bytes);
  cudaMalloc(&d_out, bytes);
  cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_weights, weights.data(), weight_bytes, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(c_weights, weights.data(), weight_bytes);

  const dim3 block(block_width, block_height);
  const dim3 grid((n + block.x - 1) / block.x, (n + block.y - 1) / block.y);

  cudaMemset(d_out, 0, bytes);
  blur_global<<<grid, block>>>(d_in, d_weights, d_out);
  bool right = check("global", d_out, in, weights);

  cudaMemset(d_out, 0, bytes);
  blur_constant<<<grid, block>>>(d_in, d_out);
  right &= check("constant", d_out, in, weights);

  cudaMemset(d_out, 0, bytes);
  blur_shared<<<grid, block>>>(d_in, d_out);
  right &= check("shared", d_out, in, weights);

  cudaFree(d_in);
  cudaFree(d_weights);
  cudaFree(d_out);
  return right ? 0 : 1;
}
