#pragma once

#include <cuda_runtime_api.h>

// Kernels that try the card out and compute nothing of use.
namespace warpscope::gpu {

// Succeeds only if this build has code that the GPU can run.
cudaError_t run_empty_kernel();

// Keeps the logic units of `multiprocessors` busy, and returns the number of LOP3 instructions launched.
double launch_logic_kernel(int multiprocessors, unsigned* sink, cudaStream_t stream);

}  // namespace warpscope::gpu
