// Right ways for threads to work together, which a check for races or barriers could mistake.
#include "cases.cuh"

__global__ void use_atomics(int* counts, float* sum) {
  __shared__ int in_block;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) in_block = 0;
  __syncthreads();
  atomicAdd(&in_block, 1);
  atomicMax(&counts[0], i);
  atomicOr(&counts[1], 1 << i % 8);
  atomicAdd(sum, 0.5f);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(&counts[2], in_block);
}

bool atomics() {
  int* counts = filled(3, 0);
  float* sum = filled(1, 0.0f);
  use_atomics<<<4, 64>>>(counts, sum);
  return holds(counts, 3, [](int i) { return i < 2 ? 255 : 256; }) && element(sum) == 128;
}

// Its first read of the sum is a plain one, as in the CUDA programming guide.
__global__ void add_doubles(double* sum) {
  auto* bits = reinterpret_cast<unsigned long long*>(sum);
  unsigned long long seen = *bits, expected;
  do {
    expected = seen;
    seen = atomicCAS(bits, expected, __double_as_longlong(__longlong_as_double(expected) + 0.25));
  } while (seen != expected);
}

bool compare_and_swap_loop() {
  double* sum = filled(1, 0.0);
  add_doubles<<<4, 64>>>(sum);
  return element(sum) == 64;
}

__global__ void append_odd(int* list, int* length) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i % 2 == 1) list[atomicAdd(length, 1)] = 1;
}

bool queue() {
  int* list = filled(128, 0);
  append_odd<<<4, 64>>>(list, filled(1, 0));
  return holds(list, 128, [](int) { return 1; });
}

__global__ void count_under_lock(int* lock, int* count) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  __threadfence();
  ++*count;
  __threadfence();
  atomicExch(lock, 0);
}

bool spin_lock() {
  int* count = filled(1, 0);
  count_under_lock<<<3, 64>>>(filled(1, 0), count);
  return element(count) == 192;
}

// Thread `reader` waits for thread `writer`, in any two places of the grid.
__global__ void pass_message(int* message, volatile int* flag, int* out, int writer, int reader) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == reader) {
    while (*flag == 0) continue;
    __threadfence();
    *out = *message;
  } else if (i == writer) {
    *message = 42;
    __threadfence();
    *flag = 1;
  }
}

bool volatile_flag() {
  for (const auto [writer, reader] : {int2{1, 0}, int2{40, 0}, int2{0, 40}, int2{0, 100}, int2{100, 0}}) {
    int* out = filled(1, 0);
    pass_message<<<2, 64>>>(filled(1, 0), filled(1, 0), out, writer, reader);
    if (element(out) != 42) return false;
  }
  return true;
}

__device__ unsigned blocks_done;

__global__ void sum_in_one_launch(const int* in, int* parts, int* total) {
  __shared__ int part[64];
  __shared__ bool is_last;
  const int t = threadIdx.x;
  part[t] = in[blockIdx.x * 64 + t];
  for (int half = 32; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) part[t] += part[t + half];
  }
  if (t == 0) {
    parts[blockIdx.x] = part[0];
    __threadfence();
    is_last = atomicInc(&blocks_done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  if (t < gridDim.x) atomicAdd(total, parts[t]);
  if (t == 0) blocks_done = 0;
}

bool last_block() {
  int* total = filled(1, 0);
  for (int round = 0; round < 2; ++round) sum_in_one_launch<<<40, 64>>>(filled(40 * 64, 1), filled(40, 0), total);
  return element(total) == 2 * 40 * 64;
}

__global__ void sum_in_a_warp(int* values) {
  __shared__ int part[32];
  const int t = threadIdx.x;
  int sum = values[t];
  for (int half = 16; half > 0; half /= 2) {
    part[t] = sum;
    __syncwarp();
    sum += part[t ^ half];
    __syncwarp();
  }
  values[t] = sum;
}

bool syncwarp() {
  int* values = counting(32);
  sum_in_a_warp<<<1, 32>>>(values);
  return holds(values, 32, [](int) { return 31 * 16; });
}

__global__ void exchange(int* out) {
  const int t = threadIdx.x;
  int sum = t;
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  const unsigned odd = __ballot_sync(~0U, t % 2 == 1);
  if (t % 2 == 1) sum += __shfl_sync(odd, t, 3);
  out[t] = sum + __popc(__match_any_sync(~0U, t / 4)) + __syncthreads_count(t < 5) + __all_sync(~0U, t < 32);
}

bool shuffles_and_votes() {
  int* out = filled(32, 0);
  exchange<<<1, 32>>>(out);
  return holds(out, 32, [](int i) { return 31 * 16 + i % 2 * 3 + 4 + 5 + 1; });
}

__global__ void mark_changed(int* changed) {
  __shared__ int in_block;
  in_block = 1;
  __syncthreads();
  *changed = in_block;
}

bool same_value() {
  int* changed = filled(1, 0);
  mark_changed<<<4, 64>>>(changed);
  return element(changed) == 1;
}

__global__ void reverse_some(int* values, int n) {
  __shared__ int tile[128];
  const int t = threadIdx.x;
  if (t >= n) return;
  tile[t] = values[t];
  __syncthreads();
  values[t] = tile[n - 1 - t];
}

bool early_return() {
  int* values = counting(50);
  reverse_some<<<1, 128>>>(values, 50);
  return holds(values, 50, [](int i) { return 49 - i; });
}

__global__ void increment_bytes(unsigned char* bytes) { ++bytes[threadIdx.x * gridDim.x + blockIdx.x]; }

// Four blocks write to each word.
bool neighbouring_bytes() {
  unsigned char* bytes = counting<unsigned char>(128);
  increment_bytes<<<4, 32>>>(bytes);
  return holds(bytes, 128, [](int i) { return i + 1; });
}

bool events_and_default_stream() {
  unsigned char* bytes = counting<unsigned char>(128);
  cudaStream_t first, second;
  cudaEvent_t done;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&done);
  increment_bytes<<<4, 32, 0, first>>>(bytes);
  cudaEventRecord(done, first);
  cudaStreamWaitEvent(second, done);
  increment_bytes<<<2, 64, 0, second>>>(bytes);
  increment_bytes<<<1, 128>>>(bytes);
  increment_bytes<<<4, 32, 0, first>>>(bytes);
  return holds(bytes, 128, [](int i) { return i + 4; });
}

int main(int count, char** words) {
  return run_case(count, words,
                  {CASE(atomics), CASE(compare_and_swap_loop), CASE(queue), CASE(spin_lock), CASE(volatile_flag),
                   CASE(last_block), CASE(syncwarp), CASE(shuffles_and_votes), CASE(same_value), CASE(early_return),
                   CASE(neighbouring_bytes), CASE(events_and_default_stream)});
}
