// What scripts/time-simulator runs: speed JOB SIZE. It prints the host's seconds for the job, the process's peak memory
// and the device memory in use, both in MiB. The job `plain` is the multiplication as a loop on the host.
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int tile = 16;

__global__ void multiply_tiled(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[tile][tile], b_tile[tile][tile];
  const int column = blockIdx.x * tile + threadIdx.x, row = blockIdx.y * tile + threadIdx.y;
  float sum = 0;
  for (int first = 0; first < n; first += tile) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * n + first + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * n + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void multiply_global(const float* a, const float* b, float* c, int n) {
  const int column = blockIdx.x * tile + threadIdx.x, row = blockIdx.y * tile + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

__global__ void add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

// Bytes that are read by several threads and then written are the hardest case for the race check's memory.
__global__ void life(const unsigned char* in, unsigned char* out, int n) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  int sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) sum += in[(y + dy + n) % n * n + (x + dx + n) % n];
  }
  out[y * n + x] = sum == 3 || (sum == 4 && in[y * n + x]);
}

void multiply_plain(const float* a, const float* b, float* c, int n) {
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) {
      float sum = 0;
      for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
      c[row * n + column] = sum;
    }
  }
}

double device_bytes = 0;

template <class T>
T* on_device(size_t count) {
  T* array = nullptr;
  cudaMalloc(&array, count * sizeof(T));
  cudaMemset(array, 1, count * sizeof(T));
  device_bytes += count * sizeof(T);
  return array;
}

template <class Job>
int report(Job job) {
  const auto start = std::chrono::steady_clock::now();
  job();
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  std::printf("measured %.3f %ld %.1f\n", seconds.count(), usage.ru_maxrss >> 10, device_bytes / (1 << 20));
  return 0;
}

int main(int argc, char** argv) {
  if (argc != 3) return 1;
  const std::string job = argv[1];
  const int n = std::atoi(argv[2]);
  const size_t count = job == "add" ? n : size_t{1} * n * n;
  if (job == "plain") {
    std::vector<float> a(count, 1), b(count, 2), c(count);
    report([&] { multiply_plain(a.data(), b.data(), c.data(), n); });
    return c.back() != 2 * n;
  }
  if (job == "life") {
    unsigned char *even = on_device<unsigned char>(count), *odd = on_device<unsigned char>(count);
    return report([&] {
      life<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(even, odd, n);
      life<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(odd, even, n);
      cudaDeviceSynchronize();
    });
  }
  float *a = on_device<float>(count), *b = on_device<float>(count), *c = on_device<float>(count);
  return report([&] {
    const dim3 grid(n / tile, n / tile), block(tile, tile);
    if (job == "tiled") multiply_tiled<<<grid, block>>>(a, b, c, n);
    if (job == "global") multiply_global<<<grid, block>>>(a, b, c, n);
    if (job == "add") add<<<(n + 255) / 256, 256>>>(a, b, c, n);
    cudaDeviceSynchronize();
  });
}
