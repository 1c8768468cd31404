// Kernels that use values that nothing has written.
#include "cases.cuh"

template <class T>
T* allocated(int count, bool cleared) {
  T* array;
  cudaMalloc(&array, count * sizeof(T));  // allocation
  if (cleared) cudaMemset(array, 0, count * sizeof(T));
  return array;
}

__global__ void accumulate(float* sums) {
  const float so_far = sums[threadIdx.x];  // sum_not_cleared
  sums[threadIdx.x] = so_far + 2;          // sum_not_cleared: use
}

template <bool wrong>
bool sum_not_cleared() {
  float* sums = allocated<float>(32, !wrong);
  accumulate<<<1, 32>>>(sums);
  return element(sums, 31) == 2;
}

__global__ void count_threads(int* counter) {
  atomicAdd(counter, 1);  // counter_not_cleared
}

template <bool wrong>
bool counter_not_cleared() {
  int* counter = allocated<int>(1, !wrong);
  count_threads<<<2, 32>>>(counter);
  return element(counter) == 64;
}

__global__ void gather(const int* indices, const int* in, int* out) {
  const int index = indices[threadIdx.x];  // reaches_an_address
  out[threadIdx.x] = in[index];            // reaches_an_address: use
}

template <bool wrong>
bool reaches_an_address() {
  int* out = filled(32, 0);
  gather<<<1, 32>>>(allocated<int>(32, !wrong), filled(32, 7), out);
  return element(out, 31) == 7;
}

template <bool wrong>
__global__ void search(const int* values, int wanted, int* hits) {
  __shared__ int found;
  if (!wrong && threadIdx.x == 0) found = 0;
  __syncthreads();
  if (values[threadIdx.x] == wanted) found = threadIdx.x + 1;
  __syncthreads();
  const int seen = found;        // reaches_a_branch
  if (seen) atomicAdd(hits, 1);  // reaches_a_branch: use
}

template <bool wrong>
bool reaches_a_branch() {
  int* hits = filled(1, 0);
  search<wrong><<<1, 64>>>(counting(64), 100, hits);
  return element(hits) == 0;
}

template <bool wrong>
__global__ void sum_tile(const float* in, float* out, int n) {
  __shared__ float tile[64];
  const int t = threadIdx.x;
  if (t < n) tile[t] = in[t];
  if (!wrong && t >= n) tile[t] = 0;
  __syncthreads();
  if (t > 0) return;
  float sum = 0;
  for (int k = 0; k < blockDim.x; ++k) sum += tile[k];  // tile_partly_filled
  *out = sum;                                           // tile_partly_filled: use
}

template <bool wrong>
bool tile_partly_filled() {
  float* out = filled(1, 0.0f);
  sum_tile<wrong><<<1, 64>>>(filled(50, 1.0f), out, 50);
  return element(out) == 50;
}

template <bool wrong>
__global__ void count_own(const int* digits, int n, int* out) {
  int counts[10];
  for (int k = 0; k < (wrong ? 9 : 10); ++k) counts[k] = 0;
  for (int k = 0; k < n; ++k) ++counts[digits[k]];  // local_array
  *out = counts[digits[n - 1]];                     // local_array: use
}

template <bool wrong>
bool local_array() {
  int* out = filled(1, 0);
  count_own<wrong><<<1, 1>>>(counting(10), 10, out);
  return element(out) == 1;
}

__global__ void double_all(const int* in, int* out) {
  const int value = in[threadIdx.x];  // copied_in_part
  out[threadIdx.x] = 2 * value;       // copied_in_part: use
}

template <bool wrong>
bool copied_in_part() {
  const std::vector<int> host(64, 3);
  int* in = allocated<int>(64, false);
  cudaMemcpy(in, host.data(), wrong ? 64 : 64 * sizeof(int), cudaMemcpyHostToDevice);
  int* out = filled(64, 0);
  double_all<<<1, 64>>>(in, out);
  return element(out, 63) == 6;
}

template <bool wrong>
__global__ void sum_row(const float* in, float* out, int n) {
  float sum;
  if constexpr (!wrong) sum = 0;             // with a plain `if`, the compiler starts both twins at 0
  for (int k = 0; k < n; ++k) sum += in[k];  // variable_not_set
  out[threadIdx.x] = sum;                    // variable_not_set: use
}

template <bool wrong>
bool variable_not_set() {
  float* out = filled(32, 0.0f);
  sum_row<wrong><<<1, 32>>>(filled(10, 1.0f), out, 10);
  return element(out, 31) == 10;
}

int main(int count, char** words) {
  return run_case(
      count, words,
      {TWINS(sum_not_cleared), TWINS(counter_not_cleared), TWINS(reaches_an_address), TWINS(reaches_a_branch),
       TWINS(tile_partly_filled), TWINS(local_array), TWINS(copied_in_part), TWINS(variable_not_set)});
}
