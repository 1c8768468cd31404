#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "simulator/model/kernel_facts.hpp"
#include "simulator/model/launch.hpp"

namespace warpscope::gpu {

class LoadedKernels;

// The memory that a launch may use.
struct LaunchMemory {
  std::map<simulator::Address, std::int64_t> buffers;  // the start and the size of each
  std::function<void(simulator::Address, std::span<std::byte>)> fetch;
};

// A launch that another process is about to make. That process waits until the watches have been told of it.
class RemoteLaunch {
 public:
  RemoteLaunch() = default;
  RemoteLaunch(const RemoteLaunch&) = delete;
  RemoteLaunch& operator=(const RemoteLaunch&) = delete;
  virtual ~RemoteLaunch() = default;

  // The device on which that process's kernels are replayed.
  [[nodiscard]] virtual std::shared_ptr<LoadedKernels> kernels() const = 0;
  // Fills in the kernel's arguments, and returns the buffers that they point into. Those can be fetched only while the
  // process waits.
  virtual LaunchMemory read(const simulator::KernelFacts& facts, std::vector<std::byte>& arguments) = 0;
};

}  // namespace warpscope::gpu
