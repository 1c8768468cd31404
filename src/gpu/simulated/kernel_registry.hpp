#pragma once

#include <memory>
#include <string>

// Finds the PTX of this program's own kernels. A kernel is named by whatever the CUDA runtime takes for it: the address
// of its __global__ function, or a cudaKernel_t. Any thread may call these.
namespace warpscope::gpu {

// A file's kernels: a fat binary from nvcc, or else the PTX that NVRTC made.
struct Binary {
  const void* fat_binary = nullptr;
  std::string ptx;

  // The PTX that a card of this compute capability runs, or the oldest if all are for later cards.
  [[nodiscard]] std::string ptx_for(int compute_capability) const;
};

struct KernelCode {
  std::shared_ptr<const Binary> binary;
  std::string symbol;  // mangled
};

void register_kernel(const void* kernel, KernelCode code);
void forget_kernel(const void* kernel);

// Throws CannotSimulate for a kernel that was never registered.
KernelCode code_of(const void* kernel);

}  // namespace warpscope::gpu
