#include "gpu/test_kernels.hpp"

#include "gpu/check.hpp"

namespace warpscope::gpu {
namespace {

constexpr int chains = 8;  // independent, so that latency does not limit the rate
constexpr int rounds = 16384;

__global__ void do_nothing() {}

__global__ void run_logic(unsigned* sink) {
  unsigned words[chains];
  for (int i = 0; i < chains; ++i) words[i] = (threadIdx.x + i) * 0x9e3779b9U;
#pragma unroll 32
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < chains; ++i) {
      asm volatile("lop3.b32 %0, %0, %1, %2, 0x1e;"
                   : "+r"(words[i])
                   : "r"(words[(i + 3) % chains]), "r"(words[(i + 4) % chains]));
    }
  }
  unsigned all = 0;
  for (const unsigned word : words) all ^= word;
  if (all == 1) *sink = all;  // keeps the compiler from dropping the work
}

}  // namespace

cudaError_t run_empty_kernel() {
  do_nothing<<<1, 1>>>();
  const cudaError_t launched = cudaGetLastError();
  return launched != cudaSuccess ? launched : cudaDeviceSynchronize();
}

double launch_logic_kernel(int multiprocessors, unsigned* sink, cudaStream_t stream) {
  constexpr int threads = 1024;
  const int blocks = 2 * multiprocessors;
  run_logic<<<blocks, threads, 0, stream>>>(sink);
  check_launch("measuring the instruction rate");
  return static_cast<double>(blocks) * threads * chains * rounds;
}

}  // namespace warpscope::gpu
