#pragma once

#include <deque>
#include <map>

#include "simulator/memory/allocation.hpp"

namespace warpscope::simulator {

// The global memory of a device. Device has the contracts of the functions that it passes on.
class AddressSpace {
 public:
  Address reserve(std::int64_t bytes);
  Allocation& add(Region region);
  void free(Address address, HostCall call);

  // The allocation in use that holds all of the range, or null.
  [[nodiscard]] Allocation* find(Address address, std::int64_t bytes);
  [[nodiscard]] const Region* region_near(Address address) const;

  // Whether there is so much memory in use that the race check must economise. See RaceCells::reset().
  [[nodiscard]] bool frugal() const { return bytes_in_use_ > 16 << 20; }

  void end_launch(bool whole);

  // Whether reserve() could have given the address.
  static bool is_reserved(Address address) { return address >= first_address && address < end_address; }
  // Of the host's regions that are used in place, at reserved addresses. Those alone have their pages to themselves.
  TouchedPages& touched_host_pages() { return touched_host_pages_; }

 private:
  // Linux maps nothing here unless it is asked to.
  static constexpr Address first_address = 0x1000'0000'0000;
  static constexpr Address end_address = 0x5000'0000'0000;
  static constexpr std::size_t most_freed = 10'000;

  std::map<Address, Allocation> allocations_;
  std::deque<Address> freed_;  // those that are remembered, oldest first
  TouchedPages touched_host_pages_;
  std::int64_t bytes_in_use_ = 0;
  bool has_fetched_regions_ = false;
  Address next_ = first_address;
  // No power of two, so that an index that has wrapped round does not land in another allocation.
  Address gap_ = Address{263} << 20;
};

// How many bytes lie between an address and a region: 0 inside it, and 1 just outside.
std::uint64_t distance_to(const Region& region, Address address);

}  // namespace warpscope::simulator
