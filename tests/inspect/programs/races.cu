// Kernels whose threads touch the same bytes in no order.
#include "cases.cuh"

// Reverses the values, by way of shared memory or of `scratch`.
template <bool wrong, int threads, bool in_shared>
__global__ void reverse(int* values, int* scratch) {
  __shared__ int tile[threads];
  int* staged = in_shared ? tile : scratch;
  const int t = threadIdx.x;
  staged[t] = -1;
  __syncthreads();
  staged[t] = values[t];  // reverse: write
  if (!wrong) threads == 32 ? __syncwarp() : __syncthreads();
  values[t] = staged[threads - 1 - t];  // reverse: read
}

template <bool wrong, int threads, bool in_shared>
bool reverses() {
  int* values = counting(threads);
  reverse<wrong, threads, in_shared><<<1, threads>>>(values, filled(threads, 0));
  return holds(values, threads, [](int i) { return threads - 1 - i; });
}

// clang-format off
template <bool wrong> bool shared_in_one_warp() { return reverses<wrong, 32, true>(); }
template <bool wrong> bool shared_between_warps() { return reverses<wrong, 64, true>(); }
template <bool wrong> bool global_in_one_warp() { return reverses<wrong, 32, false>(); }
template <bool wrong> bool global_between_warps() { return reverses<wrong, 64, false>(); }
// clang-format on

template <bool wrong>
__global__ void sum(const int* in, int* total) {
  const int value = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (wrong) *total += value;  // sum
  if (!wrong) atomicAdd(total, value);
}

template <bool wrong>
bool sum_without_atomic() {
  int* total = filled(1, 0);
  sum<wrong><<<4, 64>>>(counting(256), total);
  return element(total) == 255 * 128;
}

// Each block has one thread, and they all add the same value.
template <bool wrong>
bool sum_between_blocks() {
  int* total = filled(1, 0);
  sum<wrong><<<8, 1>>>(filled(8, 1), total);
  return element(total) == 8;
}

// The barrier orders the threads of one block only.
__global__ void shift_left(const int* in, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int next = in[(i + 1) % n];  // in_place: read
  __syncthreads();
  out[i] = next;  // in_place: write
}

template <bool wrong>
bool in_place() {
  int* in = counting(256);
  int* out = wrong ? in : filled(256, 0);
  shift_left<<<4, 64>>>(in, out, 256);
  return holds(out, 256, [](int i) { return (i + 1) % 256; });
}

template <bool wrong>
__global__ void multiply(const float* a, const float* b, float* c, int size) {
  __shared__ float a_tile[16][16];
  const int column = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
  float sum = 0;
  for (int first = 0; first < size; first += 16) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * size + first + threadIdx.x];  // second_barrier: write
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += a_tile[threadIdx.y][k] * b[(first + k) * size + column];  // second_barrier: read
    if (!wrong) __syncthreads();
  }
  c[row * size + column] = sum;
}

// With ones for input the result is right in any order, so only the check can tell.
template <bool wrong>
bool second_barrier() {
  float* c = filled(32 * 32, 0.0f);
  multiply<wrong><<<dim3(2, 2), dim3(16, 16)>>>(filled(32 * 32, 1.0f), filled(32 * 32, 1.0f), c, 32);
  return holds(c, 32 * 32, [](int) { return 32; });
}

template <bool wrong>
__global__ void find_odd(const int* values, int* answer) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (values[i] % 2 == 1) *answer = wrong ? i : 1;  // different_values
}

template <bool wrong>
bool different_values() {
  int* answer = filled(1, 0);
  find_odd<wrong><<<4, 64>>>(counting(256), answer);
  return element(answer) == 1;
}

template <bool wrong>
__global__ void histogram(const int* values, int* out) {
  __shared__ int bins[4];
  if (threadIdx.x < 4) bins[threadIdx.x] = 0;  // cleared_late: clear
  if (!wrong) __syncthreads();
  atomicAdd(&bins[values[threadIdx.x] % 4], 1);  // cleared_late: add
  __syncthreads();
  if (threadIdx.x < 4) out[threadIdx.x] = bins[threadIdx.x];
}

template <bool wrong>
bool cleared_late() {
  int* out = filled(4, 0);
  histogram<wrong><<<1, 128>>>(counting(128), out);
  return holds(out, 4, [](int) { return 32; });
}

// The last block to finish adds up what the others left.
template <bool wrong>
__global__ void sum_in_last_block(int* parts, unsigned* finished, int* total) {
  parts[blockIdx.x] = blockIdx.x + 1;  // missing_fence: write
  if (!wrong) __threadfence();
  if (atomicAdd(finished, 1) < gridDim.x - 1) return;
  int sum = 0;
  for (int block = 0; block < gridDim.x; ++block) sum += parts[block];  // missing_fence: read
  *total = sum;
}

template <bool wrong>
bool missing_fence() {
  int* total = filled(1, 0);
  sum_in_last_block<wrong><<<8, 1>>>(filled(8, 0), filled(1, 0U), total);
  return element(total) == 36;
}

// Its output depends on the order of its threads in every way that it can.
__global__ void disorder(float* sum, int* last, int* tickets) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float before = atomicAdd(sum, 1.0f / (1 + i % 97));
  const int ticket = atomicAdd(tickets, 1);
  if (i % 500 == 0) printf("thread %d has ticket %d, after %d, at %a\n", i, ticket, *last, before);
  *last = i;
}

bool any_order() {
  float* sum = filled(1, 0.0f);
  int* last = filled(1, 0);
  disorder<<<400, 128>>>(sum, last, filled(1, 0));
  std::printf("%a %d\n", element(sum), element(last));
  return true;
}

int main(int count, char** words) {
  return run_case(
      count, words,
      {TWINS(shared_in_one_warp), TWINS(shared_between_warps), TWINS(global_in_one_warp), TWINS(global_between_warps),
       TWINS(sum_without_atomic), TWINS(sum_between_blocks), TWINS(in_place), TWINS(second_barrier),
       TWINS(different_values), TWINS(cleared_late), TWINS(missing_fence), CASE(any_order)});
}
