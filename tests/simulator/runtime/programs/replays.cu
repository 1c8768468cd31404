// Launches for a card. None could fault there, even if it were let through.

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>

#include "checks.cuh"

__global__ void churn(unsigned* values) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned value = i;
  for (int round = 0; round < 100; ++round) value = value * (2 * value + 1) + 1;
  values[i] = value;
}

__global__ void mark(int* values, int* reached) {
  values[threadIdx.x] = 1;  // overrun
  *reached = 1;
}

__global__ void allocate(void** pointer) { *pointer = malloc(4); }

// Prints the time between its events.
void large_launch() {
  constexpr unsigned count = 1 << 26;
  unsigned* values = nullptr;
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  OK(cudaMalloc(&values, count * sizeof *values));
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&stop));
  OK(cudaEventRecord(start));
  churn<<<count / 256, 256>>>(values);
  OK(cudaEventRecord(stop));

  unsigned expected = count / 3;
  unsigned value = 0;
  for (int round = 0; round < 100; ++round) expected = expected * (2 * expected + 1) + 1;
  OK(cudaMemcpy(&value, values + count / 3, sizeof value, cudaMemcpyDeviceToHost));
  CHECK(value == expected);
  float milliseconds = 0;
  OK(cudaEventElapsedTime(&milliseconds, start, stop));
  std::printf("%f\n", milliseconds);
}

// A card gives memory in pieces of at least 256 bytes, so this stays within one.
void small_overrun() {
  int* values = nullptr;
  int* reached = nullptr;
  OK(cudaMalloc(&values, 31 * sizeof *values));
  OK(cudaMallocHost(&reached, sizeof *reached));
  *reached = 0;
  mark<<<1, 32>>>(values, reached);
  CHECK(cudaDeviceSynchronize() == cudaErrorIllegalAddress && *reached == 0);
}

void own_pointers() {
  void** pointer = nullptr;
  OK(cudaMalloc(&pointer, sizeof *pointer));
  allocate<<<1, 1>>>(pointer);  // own pointers
}

// Its destructor runs after NVIDIA's runtime has shut down.
struct Leftover {
  void* pointer = nullptr;
  ~Leftover() { cudaFree(pointer); }
} leftover;

void free_at_exit() { OK(cudaMalloc(&leftover.pointer, 4)); }

void sort_and_scan() {
  thrust::host_vector<int> expected(1 << 22);
  std::generate(expected.begin(), expected.end(), [state = 1U]() mutable { return (state = state * 69069 + 1) >> 24; });
  thrust::device_vector<int> numbers = expected;
  thrust::sort(numbers.begin(), numbers.end());
  thrust::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin());
  std::sort(expected.begin(), expected.end());
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  CHECK(thrust::host_vector<int>(numbers) == expected);
}

int main(int count, char** arguments) {
  return run_cases(
      count, arguments,
      {CASE(large_launch), CASE(small_overrun), CASE(own_pointers), CASE(free_at_exit), CASE(sort_and_scan)});
}
