#pragma once

#include <memory>
#include <set>
#include <string>

#include "gpu/simulated/kernel_registry.hpp"
#include "gpu/simulated/loaded_kernels.hpp"

namespace warpscope::user_code {

// This process's copy of the PTX that a worker runs. The simulator counts and replays the worker's launches from it.
class ReplayedCode {
 public:
  ReplayedCode(std::string ptx, std::string source);
  ReplayedCode(const ReplayedCode&) = delete;
  ReplayedCode& operator=(const ReplayedCode&) = delete;
  ~ReplayedCode();

  // What stands for the kernel with this mangled name in a gpu::Operation.
  const void* kernel(std::string symbol);
  // Throws CannotSimulate if the code cannot be replayed.
  std::shared_ptr<gpu::LoadedKernels> kernels();
  [[nodiscard]] const std::string& source() const { return source_; }

 private:
  std::shared_ptr<const gpu::Binary> binary_;
  std::string source_;
  std::set<std::string> symbols_;
  std::shared_ptr<gpu::LoadedKernels> kernels_;  // made when it is first needed
};

}  // namespace warpscope::user_code
