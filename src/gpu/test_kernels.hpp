#pragma once

#include <cuda_runtime_api.h>

#include "gpu/arithmetic.hpp"

// Kernels that try the card out and compute nothing of use.
namespace warpscope::gpu {

// Succeeds only if this build has code that the GPU can run.
cudaError_t run_empty_kernel();

// Keeps one kind of unit busy on `multiprocessors`, and returns the number of its instructions launched.
double launch_arithmetic(Arithmetic kind, int multiprocessors, void* sink, cudaStream_t stream);

}  // namespace warpscope::gpu
