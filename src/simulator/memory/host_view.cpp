#include "simulator/memory/host_view.hpp"

#include <algorithm>

namespace warpscope::simulator {

HostView::Footprint HostView::take_footprint() {
  std::vector<Address> touched = memory_.touched_host_pages().take();
  std::ranges::sort(touched);
  const Record first = latest_work().layout.base;
  Footprint footprint;
  std::vector<Pages>& runs = footprint.whole_pages;
  for (const Address page : touched) {
    Allocation* const allocation = memory_.find(page, 1);
    if (allocation == nullptr) continue;
    const RaceCells& cells = allocation->take_touched_page(allocation->offset_of(page));
    footprint.has_changes = footprint.has_changes || cells.latest_change() >= first;
    const Address allocated = allocation->region().address + allocation->region().bytes - page;
    const RaceCells::Coverage coverage =
        cells.coverage_since(first, static_cast<std::uint32_t>(std::min<Address>(allocated, page_bytes)));
    if (coverage == RaceCells::Coverage::partial) continue;
    const bool is_changed = coverage == RaceCells::Coverage::changed;
    if (runs.empty() || runs.back().end != page || runs.back().are_changed != is_changed)
      runs.push_back({page, page, is_changed});
    runs.back().end += page_bytes;
  }
  return footprint;
}

std::optional<HostView::Conflict> HostView::conflict_at(Address address, bool host_writes,
                                                        const std::vector<std::int64_t>& seen) const {
  const Allocation* const allocation = memory_.find(address, 1);
  if (allocation == nullptr) return std::nullopt;
  for (const Record record : allocation->records_at(allocation->offset_of(address))) {
    const AccessKind kind = kind_of(record);
    if (!works_.remembers(record) || kind == AccessKind::poll || (kind == AccessKind::read && !host_writes)) continue;
    const LoggedWork& work = works_.work_of(record);
    if (work.stream >= std::ssize(seen) || work.position >= seen[work.stream])
      return Conflict{&allocation->region(), &work, record, address};
  }
  return std::nullopt;
}

}  // namespace warpscope::simulator
