#include "simulator/memory/race_cells.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpscope::simulator {
namespace {

// A cell of writes needs no kind, so those bits say which other threads stored the same value there, unordered. Each of
// them may read it back.
enum class Company : std::uint8_t { none, own_warp, anyone };

Company company_of(Record write) { return static_cast<Company>(write & kind_mask); }
Record with_company(Record write, Company company) { return (write & ~kind_mask) | static_cast<Record>(company); }

bool conflict(AccessKind earlier, AccessKind later) {
  using enum AccessKind;
  return later == write || (earlier == atomic && later == read) || (earlier == read && later == atomic);
}

// Calls `visit(lane, cell)` for each cell that each lane touches.
template <class Visit>
void for_each_cell(const RaceCells::Request& request, int shift, Visit visit) {
  const std::uint32_t count = std::max(request.bytes >> shift, 1U);
  const Row firsts = row_of([&](int lane) { return request.offsets[lane] >> shift; });
  for (std::uint32_t nth = 0; nth < count; ++nth) {
    for (const int lane : Lanes{request.lanes}) visit(lane, firsts[lane] + nth);
  }
}

}  // namespace

void RaceCells::reset(std::uint32_t bytes, bool frugal) {
  bytes_ = bytes;
  frugal_ = frugal;
  latest_read_ = latest_atomic_ = 0;
  for (Plane* plane : {&writes_, &newest_, &older_}) {
    plane->cells.clear();
    plane->latest = 0;
  }
}

void RaceCells::access(const Request& request, const Ordering& ordering, std::vector<Race>& races) {
  const AccessKind kind = kind_of(request.record);
  if (kind == AccessKind::write) {
    write(request, ordering, races);
    return;
  }
  if (writes_.latest >= ordering.ordered_below()) check_against_writes(request, ordering, races);
  const Record latest_conflict = kind == AccessKind::atomic ? latest_read_ : latest_atomic_;
  if (kind != AccessKind::poll && latest_conflict >= ordering.ordered_below())
    check_against_others(request, ordering, races);
  remember(request, ordering);
}

std::array<Record, 3> RaceCells::records_at(std::uint32_t offset) const {
  const auto in = [offset](const Plane& plane) { return plane.cells.empty() ? 0 : plane.cells[offset >> plane.shift]; };
  const Record write = in(writes_);
  return {write == 0 ? 0 : with_kind(write, AccessKind::write), in(newest_), in(older_)};
}

RaceCells::Coverage RaceCells::coverage_since(Record first, std::uint32_t bytes) const {
  std::uint32_t stride = bytes;
  for (const Plane* plane : {&writes_, &newest_}) {
    if (!plane->cells.empty()) stride = std::min(stride, 1U << plane->shift);
  }
  Coverage least = Coverage::changed;
  for (std::uint32_t offset = 0; offset < bytes && least != Coverage::partial; offset += stride) {
    Coverage of_cell = Coverage::partial;
    for (const Record record : records_at(offset)) {
      if (record == 0 || record < first || kind_of(record) == AccessKind::poll) continue;
      of_cell = std::max(of_cell, kind_of(record) == AccessKind::read ? Coverage::used : Coverage::changed);
    }
    least = std::min(least, of_cell);
  }
  return least;
}

void RaceCells::refine(Plane& plane, int shift) const {
  if (!plane.cells.empty() && plane.shift <= shift) return;
  const std::size_t count = ((bytes_ - 1) >> shift) + 1;
  if (plane.cells.empty()) {
    plane.cells.assign(count, 0);
  } else {
    plane.cells.resize(count);
    for (std::size_t cell = count; cell-- > 0;) plane.cells[cell] = plane.cells[cell >> (plane.shift - shift)];
  }
  plane.shift = shift;
}

// A copy leaves one record in all the cells of a page. One cell then does for them, and makes the next copy quick.
void RaceCells::coarsen_if_covered(Plane& plane, const Request& request) const {
  if (request.bytes < bytes_ || request.lanes == 0) return;
  plane.cells.resize(1);
  plane.shift = std::countr_zero(request.bytes);
}

void RaceCells::write(const Request& request, const Ordering& ordering, std::vector<Race>& races) {
  refine(writes_, std::countr_zero(request.bytes));
  LaneMask agreeing = 0;
  for_each_cell(request, writes_.shift, [&](int lane, std::size_t cell) {
    const Record own = for_lane(request.record, lane);
    const Record earlier = writes_.cells[cell];
    const Distance distance = ordering.distance(with_kind(earlier, AccessKind::write), own);
    Company company = Company::none;
    if (distance != Distance::ordered && has_lane(request.unchanged, lane)) {
      agreeing |= lane_bit(lane);
      company = std::max(company_of(earlier), distance == Distance::other_lane ? Company::own_warp : Company::anyone);
    } else if (distance != Distance::ordered) {
      races.push_back({with_kind(earlier, AccessKind::write), own, distance, request.offsets[lane]});
    }
    writes_.cells[cell] = with_company(own, company);
  });
  writes_.latest = std::max(writes_.latest, request.record);
  coarsen_if_covered(writes_, request);
  // The reads were checked against the first of the threads that agree.
  if (newest_.latest >= ordering.ordered_below())
    check_against_others({request.offsets, request.lanes & ~agreeing, request.bytes, request.record}, ordering, races);
}

void RaceCells::check_against_writes(const Request& request, const Ordering& ordering, std::vector<Race>& races) const {
  for_each_cell(request, writes_.shift, [&](int lane, std::size_t cell) {
    const Record earlier = with_kind(writes_.cells[cell], AccessKind::write);
    const Record own = for_lane(request.record, lane);
    const Distance distance = ordering.distance(earlier, own);
    if (distance == Distance::ordered) return;
    const Company company = company_of(writes_.cells[cell]);
    const bool may_be_own = (company == Company::anyone && distance != Distance::other_stream) ||
                            (company == Company::own_warp && distance == Distance::other_lane);
    if (!may_be_own || kind_of(own) == AccessKind::atomic)
      races.push_back({earlier, own, distance, request.offsets[lane]});
  });
}

void RaceCells::check_against_others(const Request& request, const Ordering& ordering, std::vector<Race>& races) const {
  for_each_cell(request, newest_.shift, [&](int lane, std::size_t cell) {
    const Record own = for_lane(request.record, lane);
    const Record newest = newest_.cells[cell];
    // The thread that took the last ticket of a counter has seen all the other atomics on it.
    const bool took_last = kind_of(newest) == AccessKind::atomic && ordering.same_thread(newest, own);
    for (const Record earlier : {newest, older_.cells.empty() ? 0 : older_.cells[cell]}) {
      if (!conflict(kind_of(earlier), kind_of(own)) || (took_last && kind_of(earlier) == AccessKind::atomic)) continue;
      if (const Distance distance = ordering.distance(earlier, own); distance != Distance::ordered) {
        races.push_back({earlier, own, distance, request.offsets[lane]});
        return;
      }
    }
  });
}

void RaceCells::remember(const Request& request, Ordering ordering) {
  refine(newest_, std::countr_zero(request.bytes));
  const bool keeps_older = !frugal_ || newest_.shift > 0;
  if (!keeps_older) older_.cells = std::vector<Record>();
  if (!older_.cells.empty()) refine(older_, newest_.shift);

  // Of two earlier accesses that are both unordered, the farther is kept, since fewer things can still order it.
  Record* const newest = newest_.cells.data();
  Record* older = older_.cells.empty() ? nullptr : older_.cells.data();
  for_each_cell(request, newest_.shift, [&, record = request.record](int lane, std::size_t cell) {
    const Record own = for_lane(record, lane);
    const Record replaced = std::exchange(newest[cell], own);
    const Distance distance = ordering.distance(replaced, own);
    if (distance == Distance::ordered || !keeps_older) return;
    if (older == nullptr) {
      refine(older_, newest_.shift);
      older = older_.cells.data();
    }
    if (distance > ordering.distance(older[cell], own)) older[cell] = replaced;
  });
  newest_.latest = std::max(newest_.latest, request.record);
  if (older_.cells.empty()) coarsen_if_covered(newest_, request);
  if (kind_of(request.record) == AccessKind::atomic) latest_atomic_ = std::max(latest_atomic_, request.record);
  if (kind_of(request.record) == AccessKind::read) latest_read_ = std::max(latest_read_, request.record);
}

}  // namespace warpscope::simulator
