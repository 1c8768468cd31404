#pragma once

#include <cuda_runtime_api.h>

namespace warpscope::gpu {

// Throws MachineError unless `status` is cudaSuccess. `action` completes the message "CUDA failed while ...".
void check(cudaError_t status, const char* action);

// Call after every kernel launch.
inline void check_launch(const char* action) { check(cudaGetLastError(), action); }

// For destructors, which cannot throw: reports a failure on stderr.
void check_release(cudaError_t status, const char* action) noexcept;

}  // namespace warpscope::gpu
