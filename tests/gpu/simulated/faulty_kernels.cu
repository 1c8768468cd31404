#include "gpu/simulated/faulty_kernels.hpp"

namespace warpscope::test {
namespace {

__global__ void double_each(const int* in, int* out, int sharers) {
  if (in[threadIdx.x] >= 0) out[threadIdx.x / sharers] = 2 * in[threadIdx.x];
}

}  // namespace

void double_values(const int* in, int* out, int threads, int sharers, const gpu::Stream& stream) {
  double_each<<<1, threads, 0, stream.get()>>>(in, out, sharers);
}

}  // namespace warpscope::test
