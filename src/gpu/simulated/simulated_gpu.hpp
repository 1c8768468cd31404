#pragma once

#include <driver_types.h>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "gpu/simulated/loaded_kernels.hpp"
#include "simulator/card/streams.hpp"
#include "simulator/memory/zeroed_bytes.hpp"

namespace warpscope::gpu {

// The simulator, in place of a card, for this program's own kernels. While one exists, the whole process's CUDA calls
// come here, so a GPU implementation runs unchanged. Work is done at once. A launch or a copy throws SimulatedFault if
// the simulator has any finding. Any thread may call it.
class SimulatedGpu {
 public:
  // With `on_host_memory`, device memory is the host's own. The host can then paint and compare it at full speed, but
  // the simulator cannot tell what was never written, or check copies.
  explicit SimulatedGpu(bool on_host_memory);
  SimulatedGpu(const SimulatedGpu&) = delete;
  SimulatedGpu& operator=(const SimulatedGpu&) = delete;
  ~SimulatedGpu();

  // Null if there is none.
  static SimulatedGpu* in_use();

  [[nodiscard]] const cudaDeviceProp& properties() const { return properties_; }

  void* allocate(std::int64_t bytes);
  void free(void* memory);

  struct Rows {
    std::int64_t bytes = 0;  // of each
    std::int64_t count = 1;
    std::int64_t to_pitch = 0;
    std::int64_t from_pitch = 0;
  };
  void copy(void* to, const void* from, const Rows& rows, cudaStream_t stream);
  void fill(void* memory, int byte, std::int64_t bytes, cudaStream_t stream);

  cudaFuncAttributes attributes(const void* kernel);
  simulator::LaunchResult launch(const void* kernel, const LaunchShape& shape, void** arguments, cudaStream_t stream);

  // Calls `action` with the streams and events, while no other thread can use them.
  template <class Action>
  void with_streams(const Action& action) {
    const std::scoped_lock lock(mutex_);
    action(streams_);
  }

 private:
  simulator::Work next_work(std::string name, cudaStream_t stream);
  [[nodiscard]] bool is_on_device(const void* memory, std::int64_t bytes);

  bool on_host_memory_;
  cudaDeviceProp properties_;
  std::mutex mutex_;
  std::map<const void*, simulator::ZeroedBytes> host_memory_;
  LoadedKernels kernels_;
  simulator::runtime::Streams streams_;
};

}  // namespace warpscope::gpu
