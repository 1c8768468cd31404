#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "simulator/runtime/backend.hpp"

namespace warpscope::simulator::runtime {

// "pinned memory"
std::string_view memory_text(Memory memory);

// The program's memory, other than what is pageable. Each allocation is a region of the Device.
class Allocations {
 public:
  Allocations(Device& device, Backend& backend) : device_(device), backend_(backend) {}

  // Null for no bytes. Registered memory comes with its address, and the other kinds get one.
  void* add(Allocation allocation, HostCall call, std::optional<cudaStream_t> stream = {});
  void remove(const Allocation& allocation, HostCall call, std::optional<cudaStream_t> stream = {});
  // After a reset, which has freed a card's memory already.
  void remove_all(HostCall call);

  // Is told of each region just after it is added, and just before it is freed.
  std::function<void(const Region&, bool is_added)> on_change = [](auto&&...) {};

  [[nodiscard]] std::vector<const Region*> regions() const;
  // The region in use that holds the address, or null for pageable memory and for none.
  [[nodiscard]] const Region* region_at(Address address) const;
  [[nodiscard]] Memory memory_at(Address address) const;
  [[nodiscard]] unsigned flags_of(const Region& region) const;
  [[nodiscard]] const Region* overlapping(Address address, std::size_t bytes) const;
  [[nodiscard]] std::size_t free_bytes() const;

  // The allocation that a call may free with this pointer. Throws a Failure that says why there is none.
  [[nodiscard]] Allocation to_free(const void* pointer) const;
  // The region that holds all of these bytes, or null if they are pageable. Otherwise it throws a Failure, which calls
  // them `role`: "The source".
  [[nodiscard]] const Region* check_range(std::string_view role, Address address, std::size_t bytes) const;

 private:
  void forget(const Allocation& allocation, HostCall call);

  Device& device_;
  Backend& backend_;
  std::map<Address, Allocation> in_use_;
  std::size_t device_bytes_ = 0;
};

}  // namespace warpscope::simulator::runtime
