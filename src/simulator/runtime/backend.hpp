#pragma once

#include <driver_types.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "simulator/execution/device.hpp"
#include "simulator/runtime/cudart.hpp"
#include "simulator/runtime/reporter.hpp"

// Makes the same call on the card, if there is one, and says whether there was. Throws a Failure if it fails there.
#define PASS_ON(backend, name, ...) (backend).pass_on<decltype(name)>(#name __VA_OPT__(, ) __VA_ARGS__)

namespace warpscope::simulator::runtime {

enum class Memory { pageable, device, pinned, registered, managed };

struct Allocation {
  Memory memory = Memory::device;
  Address address = 0;
  std::size_t bytes = 0;
  unsigned flags = 0;
};

// A __device__, __constant__ or __managed__ variable, as the program registered it.
struct Symbol {
  std::string name;  // mangled
  std::size_t bytes = 0;
  bool is_constant = false;
  const void* shadow = nullptr;      // the host's variable that stands for it in calls, unless it is managed
  void** managed_pointer = nullptr;  // where the host's code looks for a managed variable's address
};

// A copy or a fill of rows in slices. A plain one has one row.
struct Transfer {
  cudaPitchedPtr to{};
  std::optional<cudaPitchedPtr> from;  // a fill has none
  int value = 0;                       // a fill's
  cudaExtent extent{};                 // its width is in bytes
};

struct LaunchRequest {
  const void* stub = nullptr;  // the host's function that stands for the kernel
  dim3 grid;
  dim3 block;
  void** arguments = nullptr;
  std::size_t shared_bytes = 0;
  cudaStream_t stream = nullptr;
};

// Where the program's work is done. The calls check all work and give it to the Device, whichever this is. Without a
// card, that does the work. With one, the Device only checks it, and the card then does it. All throw a Failure.
class Backend {
 public:
  virtual ~Backend() = default;

  // NVIDIA's runtime, if the program runs on a card.
  [[nodiscard]] virtual const Cudart* card() const = 0;
  virtual const cudaDeviceProp& properties() = 0;

  // Device, pinned or managed memory. With a stream, these two take their place in its order.
  virtual Address allocate(const Allocation& allocation, std::optional<cudaStream_t> stream) = 0;
  virtual void release(const Allocation& allocation, std::optional<cudaStream_t> stream) = 0;
  // Where a variable lies. Nothing leaves it to the Device.
  virtual std::optional<Address> place(const Symbol& symbol) = 0;
  // For Region::fetch.
  virtual decltype(Region::fetch) fetcher() = 0;

  // Comes before the Device takes a transfer or a launch. A card stands idle from then until it is given that work.
  virtual void pause() = 0;
  // Ends a pause that no work follows.
  virtual void resume() = 0;
  [[nodiscard]] virtual double paused_milliseconds() const = 0;
  virtual void transfer(const Transfer& transfer, cudaStream_t stream) = 0;
  // These two come before and after the Device's launch. The second returns the sticky error that the launch leaves.
  virtual void prepare(const LaunchRequest& request, const KernelFacts& facts, Launch& launch) = 0;
  virtual cudaError_t complete(const LaunchRequest& request, const LaunchResult& result) = 0;
  // Waits for all work. It comes before a reset, and at the program's end.
  virtual void finish() = 0;

  template <class Function, class... Arguments>
  bool pass_on(const char* name, Arguments... arguments) const {
    if (card() != nullptr) card()->check(card()->find<Function>(name)(arguments...));
    return card() != nullptr;
  }
};

std::unique_ptr<Backend> make_simulator_backend(Device& device, Reporter& reporter, std::int64_t memory_bytes);
std::unique_ptr<Backend> make_card_backend(const Cudart& cudart, Reporter& reporter);

// The sticky error that a card gives for a launch that ends so.
constexpr cudaError_t error_of(Ending ending) {
  switch (ending) {
    case Ending::finished: return cudaSuccess;
    case Ending::illegal_address: return cudaErrorIllegalAddress;
    case Ending::misaligned_address: return cudaErrorMisalignedAddress;
    case Ending::failed_assert: return cudaErrorAssert;
    default: return cudaErrorLaunchFailure;
  }
}

}  // namespace warpscope::simulator::runtime
