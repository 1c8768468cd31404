#include <sys/mman.h>

#include <map>
#include <vector>

#include "simulator/card/failure.hpp"
#include "simulator/card/simulated_card.hpp"
#include "simulator/runtime/backend.hpp"
#include "simulator/runtime/pointers.hpp"

namespace warpscope::simulator::runtime {
namespace {

class SimulatorBackend : public Backend {
 public:
  SimulatorBackend(Device& device, Reporter& reporter, std::int64_t memory_bytes)
      : device_(device), reporter_(reporter), properties_(simulated_properties(memory_bytes)) {}

  [[nodiscard]] const Cudart* card() const override { return nullptr; }
  const cudaDeviceProp& properties() override { return properties_; }

  // Pinned and managed memory lies at a reserved address too. It is then the same in every run, and the host's use of
  // it faults once it is freed.
  Address allocate(const Allocation& allocation, std::optional<cudaStream_t>) override {
    if (allocation.memory != Memory::device && mappings_ == most_mappings) return allocate_on_heap(allocation.bytes);
    const Address address = device_.reserve(static_cast<std::int64_t>(allocation.bytes));
    if (allocation.memory == Memory::device) return address;
    const void* const mapped = mmap(pointer_to(address), allocation.bytes, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    require(mapped != MAP_FAILED, cudaErrorMemoryAllocation, "The host has no room for it.");
    ++mappings_;
    return address;
  }

  void release(const Allocation& allocation, std::optional<cudaStream_t>) override {
    if (allocation.memory == Memory::device || on_heap_.erase(allocation.address) != 0) return;
    munmap(pointer_to(allocation.address), allocation.bytes);
    --mappings_;
  }

  std::optional<Address> place(const Symbol& symbol) override {
    if (symbol.managed_pointer == nullptr) return std::nullopt;
    if (*symbol.managed_pointer == nullptr)
      *symbol.managed_pointer = pointer_to(allocate({.memory = Memory::managed, .bytes = symbol.bytes}, {}));
    return address_of(*symbol.managed_pointer);
  }

  cudaError_t complete(const LaunchRequest&, const LaunchResult& result) override {
    reporter_.hold_output(result);
    return error_of(result.ending);
  }

  void finish() override {
    if (!reporter_.holds_output()) return;
    reporter_.remark(
        "The program ended without waiting for a kernel that prints. On a card that output may never appear, so call "
        "cudaDeviceSynchronize() before the end.");
  }

  // The Device has the bytes, and does all work at once.
  decltype(Region::fetch) fetcher() override { return {}; }
  void pause() override {}
  void resume() override {}
  void transfer(const Transfer&, cudaStream_t) override {}
  void prepare(const LaunchRequest&, const KernelFacts&, Launch&) override {}
  [[nodiscard]] double paused_milliseconds() const override { return 0; }

 private:
  // Linux allows a process about 65,000 mappings, and a linked list in managed memory may have more nodes.
  static constexpr int most_mappings = 20'000;

  // With room on each side, so that a small overrun lands in no other allocation.
  Address allocate_on_heap(std::size_t bytes) {
    constexpr std::size_t alignment = 256;
    std::vector<std::byte> room(bytes + 3 * alignment);
    const Address address = (address_of(room.data()) / alignment + 2) * alignment;
    on_heap_[address] = std::move(room);
    return address;
  }

  Device& device_;
  Reporter& reporter_;
  cudaDeviceProp properties_;
  int mappings_ = 0;
  std::map<Address, std::vector<std::byte>> on_heap_;
};

}  // namespace

std::unique_ptr<Backend> make_simulator_backend(Device& device, Reporter& reporter, std::int64_t memory_bytes) {
  return std::make_unique<SimulatorBackend>(device, reporter, memory_bytes);
}

}  // namespace warpscope::simulator::runtime
