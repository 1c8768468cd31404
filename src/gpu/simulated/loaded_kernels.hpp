#pragma once

#include <functional>
#include <map>
#include <memory>

#include "gpu/simulated/kernel_registry.hpp"
#include "gpu/simulated/launch_shape.hpp"
#include "simulator/execution/device.hpp"

namespace warpscope::gpu {

// A simulator's device, onto which this program's kernels are loaded as they are first used. The lines in its results
// name our files as they are embedded: "src/workloads/life/kernels/global.cu".
class LoadedKernels {
 public:
  // Gives a source file its name in the results. Code in a file whose name starts with a slash is a library's.
  using FileNamer = std::function<std::string(const std::string& path)>;

  explicit LoadedKernels(int compute_capability);
  // For kernels that are not this program's.
  LoadedKernels(int compute_capability, FileNamer name_of);

  [[nodiscard]] simulator::Device& device() { return device_; }
  const simulator::KernelFacts& facts(const void* kernel) { return device_.facts(load(kernel).id); }
  // The architecture that the kernel's PTX was made for.
  int architecture(const void* kernel) { return load(kernel).architecture; }

  // A launch with a copy of the arguments, each of which `arguments` points to, as in cudaLaunchKernel. If that is null
  // they are zeros.
  simulator::Launch describe(const void* kernel, const LaunchShape& shape, void** arguments);
  // Throws CannotSimulate if the kernel comes to an instruction that the simulator lacks.
  simulator::LaunchResult run(const void* kernel, const simulator::Launch& launch);

 private:
  struct Loaded {
    simulator::KernelId id;
    int architecture = 0;
  };
  Loaded load(const void* kernel);

  int compute_capability_;
  FileNamer name_of_;
  simulator::Device device_;
  std::map<std::shared_ptr<const Binary>, Loaded> modules_;
  std::map<std::pair<int, std::string>, simulator::KernelId> kernels_;  // by module and symbol
};

}  // namespace warpscope::gpu
