#pragma once

#include <cstdint>
#include <string>

#include "simulator/model/host_pointers.hpp"
#include "simulator/model/region.hpp"

namespace warpscope::simulator::runtime {

// No machine has so much memory. Sums of smaller sizes cannot overflow.
constexpr std::size_t absurd_bytes = std::size_t{1} << 46;

// "1,024 bytes"
std::string bytes_text(std::uint64_t bytes);

// What a finding calls a region.
std::string array_text(const Region& region);

// "8 bytes past the end of {array}, which has 1,024 bytes", for an address outside the region.
std::string outside_text(const Region& region, Address address);

// Adds the lines that allocated and freed the region to a finding about it.
void add_history(Finding& finding, const Region& region);

}  // namespace warpscope::simulator::runtime
