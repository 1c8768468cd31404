#include "simulator/runtime/allocations.hpp"

#include <fmt/format.h>

#include <array>

#include "simulator/card/failure.hpp"
#include "simulator/runtime/pointers.hpp"

namespace warpscope::simulator::runtime {
namespace {

bool takes_device_memory(Memory memory) { return memory == Memory::device || memory == Memory::managed; }

std::string absurd_size_text(std::size_t bytes) {
  if (const auto as_signed = static_cast<std::int64_t>(bytes); as_signed < 0)
    return fmt::format("The size is negative: {}. The arithmetic that gave it may have overflowed.", as_signed);
  return fmt::format("The size is {}, which no machine has.", bytes_text(bytes));
}

}  // namespace

std::string_view memory_text(Memory memory) {
  constexpr auto texts = std::to_array<std::string_view>(
      {"ordinary host memory", "device memory", "pinned host memory", "registered host memory", "managed memory"});
  return texts.at(static_cast<std::size_t>(memory));
}

void* Allocations::add(Allocation allocation, HostCall call, std::optional<cudaStream_t> stream) {
  if (allocation.bytes == 0) return nullptr;
  if (allocation.bytes >= absurd_bytes) throw Failure(cudaErrorMemoryAllocation, absurd_size_text(allocation.bytes));
  if (backend_.card() == nullptr && takes_device_memory(allocation.memory) && allocation.bytes > free_bytes()) {
    throw Failure(cudaErrorMemoryAllocation,
                  fmt::format("It asks for {}, but the simulated device has only {} free. --memory-limit raises that.",
                              bytes_text(allocation.bytes), bytes_text(free_bytes())));
  }
  if (allocation.memory != Memory::registered) allocation.address = backend_.allocate(allocation, stream);
  device_.add({.kind = allocation.memory == Memory::device ? Region::Kind::device : Region::Kind::host,
               .address = allocation.address,
               .bytes = static_cast<std::int64_t>(allocation.bytes),
               .allocated_at = call,
               .fetch = backend_.fetcher()});
  in_use_[allocation.address] = allocation;
  if (takes_device_memory(allocation.memory)) device_bytes_ += allocation.bytes;
  on_change(*region_at(allocation.address), true);
  return pointer_to(allocation.address);
}

void Allocations::remove(const Allocation& allocation, HostCall call, std::optional<cudaStream_t> stream) {
  if (allocation.memory != Memory::registered) backend_.release(allocation, stream);
  forget(allocation, call);
}

void Allocations::remove_all(HostCall call) {
  while (!in_use_.empty()) {
    const Allocation allocation = in_use_.begin()->second;
    if (backend_.card() != nullptr) {
      forget(allocation, call);
    } else {
      remove(allocation, call);
    }
  }
}

void Allocations::forget(const Allocation& allocation, HostCall call) {
  on_change(*region_at(allocation.address), false);
  device_.free(allocation.address, call);
  if (takes_device_memory(allocation.memory)) device_bytes_ -= allocation.bytes;
  in_use_.erase(allocation.address);
}

std::vector<const Region*> Allocations::regions() const {
  std::vector<const Region*> all;
  all.reserve(in_use_.size());
  for (const auto& [address, allocation] : in_use_) all.push_back(region_at(address));
  return all;
}

const Region* Allocations::region_at(Address address) const {
  const Region* const region = device_.region_near(address);
  return region != nullptr && !region->is_freed && region->contains(address, 1) ? region : nullptr;
}

Memory Allocations::memory_at(Address address) const {
  const Region* const region = region_at(address);
  if (region == nullptr) return Memory::pageable;
  if (const auto found = in_use_.find(region->address); found != in_use_.end()) return found->second.memory;
  return region->kind == Region::Kind::host ? Memory::managed : Memory::device;  // a variable
}

unsigned Allocations::flags_of(const Region& region) const { return in_use_.at(region.address).flags; }

const Region* Allocations::overlapping(Address address, std::size_t bytes) const {
  const auto next = in_use_.upper_bound(address);
  if (const Region* region = region_at(address)) return region;
  return next != in_use_.end() && next->first - address < bytes ? region_at(next->first) : nullptr;
}

std::size_t Allocations::free_bytes() const { return backend_.properties().totalGlobalMem - device_bytes_; }

Allocation Allocations::to_free(const void* pointer) const {
  const Address address = address_of(pointer);
  if (const auto found = in_use_.find(address); found != in_use_.end()) return found->second;
  const Region* const region = device_.region_near(address);
  if (region == nullptr || !region->contains(address, 1)) {
    throw Failure(cudaErrorInvalidValue,
                  host_can_read(address, 1)
                      ? "The pointer is to ordinary host memory, which CUDA did not allocate."
                      : "The pointer is to nothing that CUDA allocated. It may never have been set.");
  }
  const std::string array = array_text(*region);
  std::string reason = fmt::format("The pointer is {} into {}, and not the one that the allocation gave.",
                                   bytes_text(address - region->address), array);
  if (region->is_freed) reason = fmt::format("It frees {} a second time.", array);
  if (!region->name.empty()) reason = fmt::format("The pointer is to the variable {}, which cannot be freed.", array);
  throw Failure(cudaErrorInvalidValue, reason, region);
}

const Region* Allocations::check_range(std::string_view role, Address address, std::size_t bytes) const {
  if (bytes >= absurd_bytes) throw Failure(cudaErrorInvalidValue, absurd_size_text(bytes));
  const auto failure = [&](const std::string& fault, const Region* region = nullptr) {
    return Failure(cudaErrorInvalidValue, fmt::format("{} {}.", role, fault), region);
  };
  const auto count = static_cast<std::int64_t>(bytes);
  if (const Region* region = region_at(address)) {
    if (region->contains(address, count)) return region;
    const Address offset = address - region->address;
    throw failure(
        fmt::format("runs {} past the end of {}, which has {}. The call takes {} from {}",
                    bytes_text(offset + bytes - region->bytes), array_text(*region), bytes_text(region->bytes),
                    bytes_text(bytes), offset == 0 ? "its start" : fmt::format("byte {}", fmt::group_digits(offset))),
        region);
  }
  if (host_can_read(address, count)) return nullptr;
  if (address == 0) throw failure("is a null pointer");
  if (host_can_read(address, 1))
    throw failure("is host memory that ends before the call's " + bytes_text(bytes) + " do");
  const Region* const near = device_.region_near(address);
  if (near == nullptr) throw failure("points to no memory. The pointer may never have been set");
  if (near->contains(address, 1)) throw failure(fmt::format("is {}, which has been freed", array_text(*near)), near);
  throw failure("starts " + outside_text(*near, address), near);
}

}  // namespace warpscope::simulator::runtime
