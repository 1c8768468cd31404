#include "gpu/check.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "core/error.hpp"

namespace warpscope::gpu {

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  // Otherwise the next launch would be blamed for this error too.
  static_cast<void>(cudaGetLastError());
  const char* advice = status == cudaErrorMemoryAllocation ? "choose a smaller size, or close other GPU programs"
                                                           : "`warpscope doctor` checks the GPU and its driver";
  throw MachineError(fmt::format("CUDA failed while {}: {} ({}); {}", action, cudaGetErrorString(status),
                                 cudaGetErrorName(status), advice));
}

void check_release(cudaError_t status, const char* action) noexcept {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  std::fprintf(stderr, "warpscope: CUDA failed while %s: %s\n", action, cudaGetErrorString(status));
}

}  // namespace warpscope::gpu
