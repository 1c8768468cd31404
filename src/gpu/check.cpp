#include "gpu/check.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "core/out_of_memory.hpp"
#include "gpu/health.hpp"

namespace warpscope::gpu {

bool lost() {
  const cudaError_t status = cudaStreamQuery(nullptr);
  static_cast<void>(cudaGetLastError());
  // The query itself can fail only for lack of a driver or a device, so any other error is the sticky error of an
  // earlier kernel.
  return status != cudaSuccess && status != cudaErrorNotReady && status != cudaErrorInsufficientDriver &&
         status != cudaErrorNoDevice;
}

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  // Clear the error, or the next launch would be blamed for it too.
  static_cast<void>(cudaGetLastError());
  const std::string cause =
      fmt::format("CUDA failed while {}: {} ({})", action, cudaGetErrorString(status), cudaGetErrorName(status));
  if (status == cudaErrorMemoryAllocation)
    throw OutOfMemory(cause + "; choose a smaller size, or close other GPU programs");
  throw MachineError(cause + "; `warpscope doctor` checks the GPU and its driver");
}

void check_release(cudaError_t status, const char* action) noexcept {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  if (lost()) return;  // that fatal error has been reported already, and it released every resource
  std::fprintf(stderr, "warpscope: CUDA failed while %s: %s\n", action, cudaGetErrorString(status));
}

}  // namespace warpscope::gpu
