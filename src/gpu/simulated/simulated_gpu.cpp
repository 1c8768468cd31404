#include "gpu/simulated/simulated_gpu.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cstring>

#include "core/integers.hpp"
#include "gpu/simulated/errors.hpp"
#include "simulator/card/simulated_card.hpp"
#include "simulator/model/host_pointers.hpp"

namespace warpscope::gpu {
namespace {

using simulator::address_of;

std::atomic<SimulatedGpu*> simulated_gpu = nullptr;

void require_no_finding(const std::vector<simulator::Finding>& findings) {
  if (findings.empty()) return;
  const simulator::Finding& finding = findings.front();
  std::string text = finding.text;
  if (const std::size_t at = text.find(simulator::array_mark); at != std::string::npos)
    text.replace(at, simulator::array_mark.size(), "an array");
  for (const simulator::Place& place : finding.places) {
    if (place.line != 0) text += fmt::format(" ({}:{})", place.file, place.line);
  }
  throw SimulatedFault(fmt::format("the simulator found a fault, {}: {}", name_of(finding.code), text));
}

void require_launchable(const LaunchShape& shape, std::int64_t static_shared_bytes, const cudaDeviceProp& card) {
  bool fits = shape.blocks() > 0 && shape.threads() > 0 && shape.threads() <= card.maxThreadsPerBlock &&
              std::cmp_less_equal(shape.shared_bytes + static_shared_bytes, card.sharedMemPerBlockOptin);
  for (int axis = 0; axis < 3; ++axis) fits = fits && std::cmp_less_equal(shape.grid[axis], card.maxGridSize[axis]);
  if (fits) return;
  throw SimulatedFault(
      fmt::format("a card would refuse a launch of {} blocks of {} threads, with {} bytes of shared memory",
                  shape.blocks(), shape.threads(), shape.shared_bytes + static_shared_bytes));
}

}  // namespace

SimulatedGpu::SimulatedGpu(bool on_host_memory)
    : on_host_memory_(on_host_memory),
      properties_(simulator::runtime::simulated_properties(0)),
      kernels_(simulator::runtime::simulated_architecture) {
  // Some kernels launch enough blocks to fill the card, however small the job.
  properties_.multiProcessorCount = 4;
  if (SimulatedGpu* none = nullptr; !simulated_gpu.compare_exchange_strong(none, this))
    throw std::logic_error("a process can have only one simulated GPU at a time");
}

SimulatedGpu::~SimulatedGpu() { simulated_gpu = nullptr; }

SimulatedGpu* SimulatedGpu::in_use() { return simulated_gpu; }

void* SimulatedGpu::allocate(std::int64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (bytes == 0) return nullptr;
  if (!on_host_memory_) return simulator::pointer_to(kernels_.device().allocate(bytes));
  // A card's allocations start on such a multiple, and the counts of sectors depend on that.
  constexpr std::int64_t alignment = 256;
  simulator::ZeroedBytes memory(bytes + 2 * alignment);
  const simulator::Address start = round_up(static_cast<std::int64_t>(address_of(memory.data())), alignment);
  kernels_.device().add({.kind = simulator::Region::Kind::host, .address = start, .bytes = bytes});
  host_memory_.emplace(simulator::pointer_to(start), std::move(memory));
  return simulator::pointer_to(start);
}

void SimulatedGpu::free(void* memory) {
  const std::scoped_lock lock(mutex_);
  kernels_.device().free(address_of(memory));
  host_memory_.erase(memory);
}

simulator::Work SimulatedGpu::next_work(std::string name, cudaStream_t stream) {
  simulator::runtime::Stream& found = streams_.find(stream);
  return {.name = std::move(name), .stream = found.number, .after = streams_.add_work(found)};
}

bool SimulatedGpu::is_on_device(const void* memory, std::int64_t bytes) {
  const simulator::Region* const region = kernels_.device().region_near(address_of(memory));
  if (on_host_memory_ || region == nullptr) return false;
  if (region->is_freed || !region->contains(address_of(memory), bytes))
    throw SimulatedFault("the simulator found a fault: a copy or a fill goes outside its allocation");
  return true;
}

void SimulatedGpu::copy(void* to, const void* from, const Rows& rows, cudaStream_t stream) {
  const std::scoped_lock lock(mutex_);
  if (rows.bytes == 0 || rows.count == 0) return;
  const bool to_device = is_on_device(to, (rows.count - 1) * rows.to_pitch + rows.bytes);
  const bool from_device = is_on_device(from, (rows.count - 1) * rows.from_pitch + rows.bytes);
  simulator::Device& device = kernels_.device();
  device.begin(next_work("a copy", stream));
  for (std::int64_t row = 0; row < rows.count; ++row) {
    const std::span target(static_cast<std::byte*>(to) + row * rows.to_pitch, rows.bytes);
    const std::span source(static_cast<const std::byte*>(from) + row * rows.from_pitch, rows.bytes);
    if (to_device && from_device) {
      device.copy(address_of(target.data()), address_of(source.data()), rows.bytes);
    } else if (to_device) {
      device.write(address_of(target.data()), source);
    } else if (from_device) {
      device.read(address_of(source.data()), target);
    } else {
      std::memmove(target.data(), source.data(), rows.bytes);
    }
  }
  require_no_finding(device.end());
}

void SimulatedGpu::fill(void* memory, int byte, std::int64_t bytes, cudaStream_t stream) {
  const std::scoped_lock lock(mutex_);
  if (bytes == 0) return;
  if (!is_on_device(memory, bytes)) {
    std::memset(memory, byte, bytes);
    return;
  }
  kernels_.device().begin(next_work("a fill", stream));
  kernels_.device().fill(address_of(memory), static_cast<std::byte>(byte), bytes);
  require_no_finding(kernels_.device().end());
}

cudaFuncAttributes SimulatedGpu::attributes(const void* kernel) {
  const std::scoped_lock lock(mutex_);
  const simulator::KernelFacts& facts = kernels_.facts(kernel);
  return {.sharedSizeBytes = static_cast<std::size_t>(facts.static_shared_bytes),
          .localSizeBytes = static_cast<std::size_t>(facts.local_bytes),
          .maxThreadsPerBlock = static_cast<int>(facts.max_threads.value_or(properties_.maxThreadsPerBlock)),
          .numRegs = simulator::runtime::assumed_registers,
          .ptxVersion = kernels_.architecture(kernel),
          .binaryVersion = kernels_.architecture(kernel)};
}

simulator::LaunchResult SimulatedGpu::launch(const void* kernel, const LaunchShape& shape, void** arguments,
                                             cudaStream_t stream) {
  const std::scoped_lock lock(mutex_);
  require_launchable(shape, kernels_.facts(kernel).static_shared_bytes, properties_);
  simulator::Launch launch = kernels_.describe(kernel, shape, arguments);
  launch.work = next_work("", stream);
  simulator::LaunchResult result = kernels_.run(kernel, launch);
  require_no_finding(result.findings);
  return result;
}

}  // namespace warpscope::gpu
