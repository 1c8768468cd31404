// Faults in the host's code, and the same uses done rightly.

#include <sys/mman.h>

#include <cassert>

#include "checks.cuh"

__global__ void greet() { printf("from the kernel\n"); }

void device_memory() {
  float* prices = nullptr;
  cudaMalloc(&prices, 400);  // device allocation
  greet<<<1, 1>>>();
  std::printf("half a line, ");
  prices[3] = 1;  // host writes device memory
}

void freed_memory() {
  int* counts = nullptr;
  cudaMallocManaged(&counts, 400);  // managed allocation
  cudaFree(counts);                 // managed free
  std::printf("%d\n", counts[0]);   // host reads freed memory
}

void overrun() {
  char* staging = nullptr;
  cudaMallocHost(&staging, 4096);  // pinned allocation
  staging[4096 + 8] = 1;           // host overruns
}

void right_uses() {
  char* managed = nullptr;
  char* pinned = nullptr;
  cudaMallocManaged(&managed, 400);
  cudaMallocHost(&pinned, 4096);
  managed[399] = pinned[4095] = 1;
  cudaFree(managed);
  cudaFreeHost(pinned);
}

void copy_from_short_buffer() {
  void* device = nullptr;
  cudaMalloc(&device, 8192);
  char* const pages = static_cast<char*>(mmap(nullptr, 8192, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + 4096, 4096, PROT_NONE);
  cudaMemcpy(device, pages, 8192, cudaMemcpyHostToDevice);  // short buffer
}

void copy_to_freed_memory() {
  int* results = nullptr;
  cudaMalloc(&results, 4);                                         // allocated for the copy
  cudaFree(results);                                               // freed before the copy
  cudaMemcpy(results, &failed_checks, 4, cudaMemcpyHostToDevice);  // copy to freed memory
}

void null_pointer() {
  int* volatile nowhere = nullptr;
  *nowhere = 1;  // null_pointer
}

void failed_assert() {
  assert(failed_checks == 1);  // failed_assert
}

void large_array() {
  volatile char large[1 << 30];
  large[0] = 1;  // large_array
}

void endless() {
  for (volatile int spins = 0;;) spins = spins + 1;  // endless
}

int main(int count, char** arguments) {
  return run_cases(
      count, arguments,
      {CASE(device_memory), CASE(freed_memory), CASE(overrun), CASE(right_uses), CASE(copy_from_short_buffer),
       CASE(copy_to_freed_memory), CASE(null_pointer), CASE(failed_assert), CASE(large_array), CASE(endless)});
}
