#include "gpu/test_kernels.hpp"

#include "gpu/check.hpp"

namespace warpscope::gpu {
namespace {

constexpr int chains = 8;  // independent dependency chains in each thread, so that latency does not limit the rate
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

template <class Real>
__global__ void run_fma(Real* sink, Real factor, int count) {
  Real values[chains];
  for (int i = 0; i < chains; ++i) values[i] = threadIdx.x + i;
#pragma unroll 32
  for (int round = 0; round < count; ++round) {
    for (Real& value : values) value = fma(value, factor, Real{1});
  }
  Real sum = 0;
  for (const Real value : values) sum += value;
  if (sum < 0) *sink = sum;
}

}  // namespace

cudaError_t run_empty_kernel() {
  do_nothing<<<1, 1>>>();
  const cudaError_t launched = cudaGetLastError();
  return launched != cudaSuccess ? launched : cudaDeviceSynchronize();
}

double launch_arithmetic(Arithmetic kind, int multiprocessors, void* sink, cudaStream_t stream) {
  constexpr int threads = 1024;
  const int blocks = 2 * multiprocessors;
  // Most GPUs have few double-precision units, so that kernel gets less work.
  const int count = kind == Arithmetic::fp64 ? rounds / 4 : rounds;
  if (kind == Arithmetic::logic) run_logic<<<blocks, threads, 0, stream>>>(static_cast<unsigned*>(sink));
  if (kind == Arithmetic::fp32) run_fma<<<blocks, threads, 0, stream>>>(static_cast<float*>(sink), 0.999F, count);
  if (kind == Arithmetic::fp64) run_fma<<<blocks, threads, 0, stream>>>(static_cast<double*>(sink), 0.999, count);
  check_launch("measuring the instruction rate");
  return static_cast<double>(blocks) * threads * chains * count;
}

}  // namespace warpscope::gpu
