// Kernels that use an address that they should not.
#include "cases.cuh"

template <bool wrong>
__global__ void number(int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (wrong ? i <= n : i < n) out[i] = i;  // past_the_end
}

template <bool wrong>
bool past_the_end() {
  int* numbers;
  cudaMalloc(&numbers, 1000 * sizeof(int));  // past_the_end: array
  number<wrong><<<4, 256>>>(numbers, 1000);
  return holds(numbers, 1000, [](int i) { return i; });
}

template <bool wrong>
bool without_sizeof() {
  int* numbers;
  cudaMalloc(&numbers, wrong ? 1000 : 1000 * sizeof(int));  // without_sizeof: array
  number<false><<<4, 256>>>(numbers, 1000);
  return element(numbers, 99) == 99;
}

template <bool wrong>
__global__ void differences(const int* in, int* out) {
  const int i = threadIdx.x;
  if (wrong || i > 0) out[i] = in[i] - in[i - 1];  // before_the_start
}

template <bool wrong>
bool before_the_start() {
  int* samples;
  cudaMalloc(&samples, 64 * sizeof(int));  // before_the_start: array
  number<false><<<1, 64>>>(samples, 64);
  int* out = filled(64, 1);
  differences<wrong><<<1, 64>>>(samples, out);
  return holds(out, 64, [](int) { return 1; });
}

__global__ void clear_by_words(unsigned char* bytes) {
  reinterpret_cast<int*>(bytes)[threadIdx.x] = 0;  // one_byte_over
}

template <bool wrong>
bool one_byte_over() {
  unsigned char* pixels;
  cudaMalloc(&pixels, wrong ? 127 : 128);  // one_byte_over: array
  clear_by_words<<<1, 32>>>(pixels);
  return holds(pixels, 127, [](int) { return 0; });
}

__device__ int totals[10];

__global__ void count_digits(const int* digits) {
  atomicAdd(&totals[digits[threadIdx.x]], 1);  // device_variable
}

template <bool wrong>
bool device_variable() {
  count_digits<<<1, wrong ? 11 : 10>>>(counting(11));
  int copy[10];
  cudaMemcpyFromSymbol(copy, totals, sizeof copy);
  return copy[9] == 1;
}

template <bool wrong>
__global__ void add_tiles(const int* in, int* out) {
  __shared__ int first[32];
  __shared__ int second[32];
  const int t = threadIdx.x;
  first[t] = in[t];
  second[t] = 1;
  __syncthreads();
  const int next = first[wrong ? t + 1 : (t + 1) % 32];  // into_the_next_shared
  out[t] = next + second[31 - t];
}

template <bool wrong>
bool into_the_next_shared() {
  int* out = filled(32, 0);
  add_tiles<wrong><<<1, 32>>>(counting(32), out);
  return holds(out, 32, [](int i) { return (i + 1) % 32 + 1; });
}

__global__ void stage(int* values) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = values[threadIdx.x];  // dynamic_shared
  __syncthreads();
  values[threadIdx.x] = staged[threadIdx.x % 4];
}

template <bool wrong>
bool dynamic_shared() {
  int* values = counting(64);
  stage<<<1, 64, wrong ? 64 : 64 * sizeof(int)>>>(values);
  return holds(values, 64, [](int i) { return i % 4; });
}

__constant__ int weights[3] = {1, 2, 4};

__global__ void sum_weights(int* out, int last) {
  int sum = 0;
  for (int k = 0; k <= last; ++k) sum += weights[k];  // constant_memory
  *out = sum;
}

template <bool wrong>
bool constant_memory() {
  int* out = filled(1, 0);
  sum_weights<<<1, 1>>>(out, wrong ? 3 : 2);
  return element(out) == 7;
}

__global__ void pick_square(int* values) {
  int squares[8];
  for (int k = 0; k < 8; ++k) squares[k] = k * k + threadIdx.x;
  values[threadIdx.x] = squares[values[threadIdx.x]];  // local_memory
}

template <bool wrong>
bool local_memory() {
  int* values = counting(9);
  pick_square<<<1, wrong ? 9 : 8>>>(values);
  return holds(values, 8, [](int i) { return i * i + i; });
}

// Either array may lie last in the frame, so the cases overrun each in turn.
template <bool wrong, int overrun>
__global__ void pick_from_two(int* values) {
  int evens[8];
  int odds[12];
  for (int k = 0; k < 8; ++k) evens[k] = 2 * k + values[0];
  for (int k = 0; k < 12; ++k) odds[k] = 2 * k + 1 + values[0];
  const int i = values[threadIdx.x];
  const int even = evens[wrong && overrun == 0 ? i : i % 8];  // into_the_next_local
  const int odd = odds[wrong && overrun == 1 ? i + 4 : i];    // other_local
  values[threadIdx.x + 9] = even + odd;
}

template <bool wrong, int overrun>
bool picks_from_two() {
  int* values = counting(18);
  pick_from_two<wrong, overrun><<<1, 9>>>(values);
  return holds(values + 9, 9, [](int i) { return 2 * (i % 8) + 2 * i + 1; });
}

// clang-format off
template <bool wrong> bool into_the_next_local() { return picks_from_two<wrong, 0>(); }
template <bool wrong> bool other_local() { return picks_from_two<wrong, 1>(); }
// clang-format on

__device__ __noinline__ void count_from(int first, int* to, int count) {
#pragma unroll 1
  for (int k = 0; k < count; ++k) to[k] = first + k;  // local_of_a_caller
}

__device__ __noinline__ int sum_backwards(const int* end, int count) {
  int sum = 0;
#pragma unroll 1
  for (int k = 0; k < count; ++k) sum += *--end;  // before_a_local
  return sum;
}

// Each depth has three arrays, which it hands on by their starts and by their ends.
__device__ __noinline__ int sum_of_levels(int depth, int written, int read) {
  int low[3];
  int middle[5];
  int high[7];
  count_from(0, low, 3);
  count_from(10, middle, depth == 0 ? written : 5);
  count_from(20, high, 7);
  const int deeper = depth == 0 ? 0 : sum_of_levels(depth - 1, written, read);
  return deeper + sum_backwards(low + 3, 3) + sum_backwards(middle + 5, read) + sum_backwards(high + 7, 7);
}

__global__ void sum_levels(int* out, int written, int read) { *out = sum_of_levels(2, written, read); }

bool sums_levels(int written, int read) {
  int* out = filled(1, 0);
  sum_levels<<<1, 1>>>(out, written, read);
  return element(out) == 3 * (3 + 60 + 161);
}

// clang-format off
template <bool wrong> bool local_of_a_caller() { return sums_levels(wrong ? 6 : 5, 5); }
template <bool wrong> bool before_a_local() { return sums_levels(5, wrong ? 6 : 5); }
// clang-format on

struct Members {
  int first[4];
  int count;
  int second[3];
};

// A structure that is walked as a whole, arrays that share their place, lanes that choose different arrays, and a
// string for printf.
__global__ void use_many_locals(int* values) {
  const int i = values[threadIdx.x];
  Members members;
  count_from(0, reinterpret_cast<int*>(&members), 8);
  int sum = members.second[i % 3] + members.count;
  if (i % 2 == 0) {
    int large[16];
    count_from(0, large, 16);
    sum += large[15 - i];
  } else {
    int one[4];
    int other[4];
    count_from(15 - i, one, 4);
    count_from(14 - i, other, 4);
    sum += *(i < 4 ? one : other + 1);
  }
  char word[4] = "no.";
  word[i % 2] = 'g';
  if (i == 0) printf("%s %d\n", word, sum);
  values[threadIdx.x] = sum;
}

bool many_locals() {
  int* values = counting(8);
  use_many_locals<<<1, 8>>>(values);
  return holds(values, 8, [](int i) { return 5 + i % 3 + 4 + 15 - i; });
}

__global__ void sum_four(const float* in, float* out) {
  const float4 four = *reinterpret_cast<const float4*>(in);  // misaligned_global
  *out = four.x + four.y + four.z + four.w;
}

template <bool wrong>
bool misaligned_global() {
  float* values;
  cudaMalloc(&values, 8 * sizeof(float));  // misaligned_global: array
  cudaMemset(values, 0, 8 * sizeof(float));
  float* out = filled(1, 1.0f);
  sum_four<<<1, 1>>>(values + (wrong ? 1 : 4), out);
  return element(out) == 0;
}

__global__ void doubles_after_floats(double* out, int floats) {
  extern __shared__ float pool[];
  double* doubles = reinterpret_cast<double*>(pool + floats);
  doubles[threadIdx.x] = threadIdx.x;  // misaligned_shared
  __syncthreads();
  out[threadIdx.x] = doubles[31 - threadIdx.x];
}

template <bool wrong>
bool misaligned_shared() {
  double* out = filled(32, 0.0);
  doubles_after_floats<<<1, 32, 512>>>(out, wrong ? 3 : 4);
  return element(out) == 31;
}

__global__ void copy(const int* in, int* out) {
  const int value = in[threadIdx.x];  // copy: load
  out[threadIdx.x] = value;
}

template <bool wrong>
bool host_pointer() {
  const std::vector<int> host(32, 5);
  int* out = filled(32, 0);
  copy<<<1, 32>>>(wrong ? host.data() : on_device(host), out);
  return element(out, 31) == 5;
}

struct Matrix {
  int* cells;
};

__global__ void first_cell(const Matrix* matrix, int* out) {
  const int* cells = matrix->cells;
  const int cell = cells[0];  // shallow_copy
  *out = cell;
}

template <bool wrong>
bool shallow_copy() {
  int cells[1] = {5};
  int* out = filled(1, 0);
  first_cell<<<1, 1>>>(filled(1, Matrix{wrong ? cells : filled(1, 5)}), out);
  return element(out) == 5;
}

template <bool wrong>
bool freed() {
  int* in;
  cudaMalloc(&in, 32 * sizeof(int));  // freed: array
  cudaMemset(in, 0, 32 * sizeof(int));
  int* out = filled(32, 1);
  if (wrong) cudaFree(in);  // freed: free
  copy<<<1, 32>>>(in, out);
  return element(out, 31) == 0;
}

int main(int count, char** words) {
  return run_case(count, words,
                  {TWINS(past_the_end), TWINS(without_sizeof), TWINS(before_the_start), TWINS(one_byte_over),
                   TWINS(device_variable), TWINS(into_the_next_shared), TWINS(dynamic_shared), TWINS(constant_memory),
                   TWINS(local_memory), TWINS(misaligned_global), TWINS(misaligned_shared), TWINS(host_pointer),
                   TWINS(shallow_copy), TWINS(freed), TWINS(into_the_next_local), TWINS(other_local),
                   TWINS(local_of_a_caller), TWINS(before_a_local), CASE(many_locals)});
}
