#include "simulator/memory/address_space.hpp"

#include <new>

#include "core/integers.hpp"

namespace warpscope::simulator {

std::uint64_t distance_to(const Region& region, Address address) {
  if (address < region.address) return region.address - address;
  return region.contains(address, 1) ? 0 : address - region.address - region.bytes + 1;
}

Address AddressSpace::reserve(std::int64_t bytes) {
  if (bytes < 0 || bytes > std::int64_t{1} << 42) throw std::bad_alloc();
  const Address size = round_up(bytes, page_bytes);
  for (int laps = 0; laps < 2;) {
    if (next_ + size + gap_ > end_address) {
      next_ = first_address;
      gap_ = round_up(static_cast<std::int64_t>(gap_) / 4, page_bytes);
      ++laps;
    }
    const Address address = next_ + gap_;
    next_ = address + size;
    const auto above = allocations_.lower_bound(next_ + gap_);
    if (above == allocations_.begin()) return address;
    const Region& below = std::prev(above)->second.region();
    const Address taken_until = below.address + round_up(below.bytes, page_bytes);
    if (taken_until + gap_ <= address) return address;
    next_ = round_up(static_cast<std::int64_t>(taken_until), page_bytes);
  }
  throw std::bad_alloc();
}

Allocation& AddressSpace::add(Region region) {
  const Address address = region.address;
  const std::int64_t bytes = region.bytes;
  const bool is_fetched = static_cast<bool>(region.fetch);
  for (auto above = allocations_.upper_bound(address + std::max<std::int64_t>(bytes, 1) - 1);
       above != allocations_.begin();) {
    const Region& overlapped = std::prev(above)->second.region();
    if (overlapped.address != address && overlapped.address + overlapped.bytes <= address) break;
    if (!overlapped.is_freed) bytes_in_use_ -= overlapped.bytes;
    allocations_.erase(std::prev(above));
  }
  const bool is_watched = region.kind == Region::Kind::host && !is_fetched && is_reserved(address);
  Allocation allocation(std::move(region), is_watched ? &touched_host_pages_ : nullptr);
  Allocation& added = allocations_.emplace(address, std::move(allocation)).first->second;
  bytes_in_use_ += bytes;
  has_fetched_regions_ = has_fetched_regions_ || is_fetched;
  return added;
}

void AddressSpace::free(Address address, HostCall call) {
  Allocation& allocation = allocations_.at(address);
  bytes_in_use_ -= allocation.region().bytes;
  allocation.free(call);
  freed_.push_back(address);
  if (freed_.size() <= most_freed) return;
  const auto oldest = allocations_.find(freed_.front());
  if (oldest != allocations_.end() && oldest->second.region().is_freed) allocations_.erase(oldest);
  freed_.pop_front();
}

Allocation* AddressSpace::find(Address address, std::int64_t bytes) {
  const auto above = allocations_.upper_bound(address);
  if (above == allocations_.begin()) return nullptr;
  Allocation& allocation = std::prev(above)->second;
  return allocation.region().contains(address, bytes) && !allocation.region().is_freed ? &allocation : nullptr;
}

const Region* AddressSpace::region_near(Address address) const {
  const Region* nearest = nullptr;
  std::uint64_t least = std::uint64_t{64} << 20;
  const auto consider = [&](const Region& region) {
    if (distance_to(region, address) >= least) return;
    least = distance_to(region, address);
    nearest = &region;
  };
  const auto above = allocations_.upper_bound(address);
  if (above != allocations_.begin()) consider(std::prev(above)->second.region());
  if (above != allocations_.end()) consider(above->second.region());
  return nearest;
}

void AddressSpace::end_launch(bool whole) {
  if (!has_fetched_regions_) return;
  for (auto& [address, allocation] : allocations_) allocation.end_launch(whole);
}

}  // namespace warpscope::simulator
