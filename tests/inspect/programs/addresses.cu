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
                   TWINS(shallow_copy), TWINS(freed)});
}
