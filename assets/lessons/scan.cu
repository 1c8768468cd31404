// Scan: running totals within a block, and then across blocks.
//
// A scan replaces each element by the sum of all up to it. A block does that in
// rounds: each element adds the value one place to its left, then two
// places, then four, so 256 elements take 8 rounds.
//
// scan_global runs the rounds in global memory, and scan_shared runs the same
// function on a tile. Compare their global requests: the tile leaves one load
// and one store for each warp.
//
// Blocks cannot wait for each other, so both results start afresh in every
// block. Two more launches finish the job: scan_totals scans the blocks'
// totals, and add_carries adds to each block the sum of those before it. Watch
// the output turn from a sawtooth into one ramp. Try other block sizes, and
// then remove the barrier in the middle of a round.

#include <cstdio>
#include <vector>

#ifdef WARPSCOPE_SIMULATOR
constexpr int n = 65536;  // elements
#else
constexpr int n = 4000000;  // elements
#endif
constexpr int block_size = 256;  // threads in a block
static_assert(n >= 1 && block_size >= 1 && block_size <= 1024);

// The block scans up to block_size values in place. All its threads must call.
__device__ void scan_block(int* values, int count) {
  const int t = threadIdx.x;
  __syncthreads();
  for (int gap = 1; gap < block_size; gap *= 2) {
    const bool adds = t >= gap && t < count;
    const int left = adds ? values[t - gap] : 0;
    __syncthreads();  // everyone has read before anyone writes
    if (adds) values[t] += left;
    __syncthreads();
  }
}

__global__ void scan_global(const int* in, int* out) {
  const int first = blockIdx.x * block_size, i = first + threadIdx.x;
  if (i < n) out[i] = in[i];
  scan_block(out + first, n - first);
}

__global__ void scan_shared(const int* in, int* out) {
  __shared__ int tile[block_size];
  const int first = blockIdx.x * block_size, i = first + threadIdx.x;
  if (i < n) tile[threadIdx.x] = in[i];
  scan_block(tile, n - first);
  if (i < n) out[i] = tile[threadIdx.x];
}

// One block finds carries[b], the sum of all the elements before block b.
__global__ void scan_totals(const int* out, int* carries, int blocks) {
  __shared__ int tile[block_size];
  int carry = 0;
  for (int first = 0; first < blocks; first += block_size) {
    // The total of the block before b is its last running total.
    const int b = first + threadIdx.x;
    tile[threadIdx.x] = b > 0 && b < blocks ? out[b * block_size - 1] : 0;
    scan_block(tile, block_size);
    if (b < blocks) carries[b] = carry + tile[threadIdx.x];
    carry += tile[block_size - 1];
    __syncthreads();
  }
}

__global__ void add_carries(const int* carries, int* out) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i < n) out[i] += carries[blockIdx.x];
}

// The running total should start afresh after every `length` elements.
bool check(const char* version, const int* d_out, const int* in, int length) {
  std::vector<int> out(n);
  cudaMemcpy(out.data(), d_out, n * sizeof(int), cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int first = 0; first < n; first += length) {
    int sum = 0;
    for (int i = first; i < first + length && i < n; ++i) {
      sum += in[i];
      wrong += out[i] != sum;
    }
  }

  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) std::puts(cudaGetErrorString(error));
  const bool right = error == cudaSuccess && wrong == 0;
  std::printf("%s: %s\n", version, right ? "right" : "WRONG");
  return right;
}

int main() {
  std::vector<int> in(n);
  for (int i = 0; i < n; ++i) {
    in[i] = 1 + (i % 256 + i / 256) / 10 % 10;  // diagonal stripes
  }

  const int blocks = (n + block_size - 1) / block_size;
  const size_t bytes = n * sizeof(int);
  int *d_in, *d_out, *d_carries;
  cudaMalloc(&d_in, bytes);
  cudaMalloc(&d_out, bytes);
  cudaMalloc(&d_carries, blocks * sizeof(int));
  cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice);

  cudaMemset(d_out, 0, bytes);
  scan_global<<<blocks, block_size>>>(d_in, d_out);
  bool right = check("global", d_out, in.data(), block_size);

  cudaMemset(d_out, 0, bytes);
  scan_shared<<<blocks, block_size>>>(d_in, d_out);
  right &= check("shared", d_out, in.data(), block_size);

  scan_totals<<<1, block_size>>>(d_out, d_carries, blocks);
  add_carries<<<blocks, block_size>>>(d_carries, d_out);
  right &= check("whole array", d_out, in.data(), n);

  cudaFree(d_in);
  cudaFree(d_out);
  cudaFree(d_carries);
  return right ? 0 : 1;
}
