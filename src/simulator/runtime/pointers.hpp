#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "simulator/model/region.hpp"

namespace warpscope::simulator::runtime {

// No machine has so much memory. Sums of smaller sizes cannot overflow.
constexpr std::size_t absurd_bytes = std::size_t{1} << 46;

inline Address address_of(const void* pointer) { return std::bit_cast<Address>(pointer); }

template <class T = std::byte>
T* pointer_to(Address address) {
  return std::bit_cast<T*>(address);
}

// Whether the host can read the first and the last of these bytes.
bool host_can_read(Address address, std::int64_t bytes);

// "1,024 bytes"
std::string bytes_text(std::uint64_t bytes);

// What a finding calls a region.
std::string array_text(const Region& region);

// "8 bytes past the end of {array}, which has 1,024 bytes", for an address outside the region.
std::string outside_text(const Region& region, Address address);

// Adds the lines that allocated and freed the region to a finding about it.
void add_history(Finding& finding, const Region& region);

}  // namespace warpscope::simulator::runtime
