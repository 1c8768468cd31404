#pragma once

#include <span>

#include "simulator/memory/address_space.hpp"
#include "simulator/state/fault_log.hpp"

namespace warpscope::simulator {

// The accesses of a copy or a fill, which is the present work of the log. Device has the contracts.
class Transfer {
 public:
  Transfer(AddressSpace& memory, const WorkLog& works) : memory_(memory), works_(works) {}

  void write(Address to, std::span<const std::byte> bytes);
  void read(Address from, std::span<std::byte> bytes);
  void copy(Address to, Address from, std::int64_t bytes);
  void fill(Address to, std::byte value, std::int64_t bytes);

  [[nodiscard]] std::vector<Finding> findings() const { return faults_.findings(); }

 private:
  struct Range {
    Allocation& allocation;
    std::uint64_t offset;

    // Null if the bytes live elsewhere.
    [[nodiscard]] std::byte* data() const { return allocation.region().fetch ? nullptr : allocation.data(offset); }
  };

  // Checks the range for races, and records the access.
  Range touch(Address address, std::uint64_t bytes, AccessKind kind);

  AddressSpace& memory_;
  const WorkLog& works_;
  FaultLog faults_;
};

}  // namespace warpscope::simulator
