#include "simulator/runtime/pointers.hpp"

#include <fmt/format.h>

#include "simulator/model/wording.hpp"

namespace warpscope::simulator::runtime {

std::string bytes_text(std::uint64_t bytes) { return counted(static_cast<std::int64_t>(bytes), "byte"); }

std::string array_text(const Region& region) {
  return region.name.empty() ? std::string(array_mark) : "`" + region.name + "`";
}

std::string outside_text(const Region& region, Address address) {
  const Address end = region.address + region.bytes;
  std::string where = "just past the end";
  if (address < region.address) where = bytes_text(region.address - address) + " before the start";
  if (address > end) where = bytes_text(address - end) + " past the end";
  return fmt::format("{} of {}, which has {}", where, array_text(region), bytes_text(region.bytes));
}

void add_history(Finding& finding, const Region& region) {
  finding.allocation = region.allocated_at;
  if (region.freed_at != no_call) finding.places.push_back({.call = region.freed_at, .note = "it is freed here"});
  if (region.allocated_at != no_call)
    finding.places.push_back({.call = region.allocated_at, .note = "it is allocated here"});
}

}  // namespace warpscope::simulator::runtime
