#pragma once

#include <cuda_runtime_api.h>

#include "gpu/arithmetic.hpp"

// Kernels that test or measure the GPU, and compute nothing useful.
namespace warpscope::gpu {

// Succeeds only if this build has code that the GPU can run.
cudaError_t run_empty_kernel();

// Launches a kernel that keeps all `multiprocessors` busy with one kind of instruction. Returns how many of those
// instructions it runs, summed over its threads. `sink` is device memory for one number, which the kernel may write.
double launch_arithmetic(Arithmetic kind, int multiprocessors, void* sink, cudaStream_t stream);

}  // namespace warpscope::gpu
