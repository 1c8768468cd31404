#include "simulator/access/global_memory.hpp"

#include <algorithm>

#include "simulator/access/faults.hpp"

namespace warpscope::simulator {
namespace {

// A block's turn ends when it has this much pending, which bounds the memory that a round takes.
constexpr std::size_t most_pending_accesses = 1024;
constexpr std::size_t most_payload_bytes = 128 << 10;

Row offsets_of(const LineAccess& access, std::uint32_t start) {
  return row_of([&](int lane) { return start + access.offsets[lane]; });
}

const std::byte* defined_bits_of(const LineAccess& access, const PendingAccesses& pending) {
  if (!access.has_undefined) return all_defined.data();
  return pending.payload.data() + access.payload + std::size_t{access.bytes} * warp_size;
}

[[gnu::noinline]] void add_to_own_lines(PendingAccesses& pending, const LineAccess& access) {
  Allocation& allocation = *access.allocation;
  const auto [found, is_new] = pending.own_lines.try_emplace(allocation.address_of(access.line));
  PendingAccesses::Line& line = found->second;
  if (is_new) {
    const std::byte* const defined = allocation.defined(access.line);
    std::memcpy(line.data.data(), allocation.data(access.line), line_bytes);
    std::memcpy(line.defined.data(), defined != nullptr ? defined : all_defined.data(), line_bytes);
  }
  const Row offsets = offsets_of(access, 0);
  const Footprint footprint{offsets, access.lanes, access.bytes};
  footprint.scatter(line.data.data(), pending.payload.data() + access.payload);
  footprint.scatter(line.defined.data(), defined_bits_of(access, pending));
}

// Only a copy of something that was partly written may take undefined bits into global memory.
[[gnu::noinline]] void report_undefined_stores(Request& request, LaneMask lanes) {
  LaneMask at_fault = 0;
  for (const int lane : Lanes{request.undefined_lanes & lanes}) {
    const OriginId origin = request.origins[lane];
    const bool is_partial =
        (origin & partly_written) != 0 &&
        (!request.issue.turn.block.origins.at(origin).is_variable() || request.has_defined_bits(lane));
    if (!is_partial) at_fault |= lane_bit(lane);
  }
  if (at_fault == 0) return;
  report_undefined(request.issue, at_fault, request.origins[first_lane(at_fault)], "reaches global memory");
  request.undefined_lanes &= ~at_fault;
}

// Puts a store's values among the pending ones, and returns what all its lines have in common.
LineAccess begin_pending(Request& request, LaneMask lanes) {
  PendingAccesses& pending = request.issue.turn.block.pending;
  const Viewpoint& viewpoint = request.issue.warp.viewpoint;
  if (pending.viewpoints.empty() || pending.viewpoints.back() != viewpoint) pending.viewpoints.push_back(viewpoint);
  LineAccess access{.record = request.record(),
                    .viewpoint = static_cast<std::uint16_t>(pending.viewpoints.size() - 1),
                    .bytes = static_cast<std::uint8_t>(request.bytes)};
  for (int lane = 0; lane < warp_size; ++lane) access.offsets[lane] = request.low[lane] % line_bytes;
  if (!request.stores()) return access;

  if (request.undefined_lanes != 0) report_undefined_stores(request, lanes);
  const std::size_t size = std::size_t{request.bytes} * warp_size;
  access.payload = static_cast<std::int32_t>(pending.payload.size());
  pending.payload.insert(pending.payload.end(), request.values.data(), request.values.data() + size);
  access.has_undefined = (request.undefined_lanes & lanes) != 0;
  if (!access.has_undefined) return access;
  for (int lane = 0; lane < warp_size; ++lane) {
    const LaneData& source = has_lane(request.undefined_lanes, lane) ? request.defined : all_defined;
    const std::byte* const bits = source.data() + std::size_t{request.bytes} * lane;
    pending.payload.insert(pending.payload.end(), bits, bits + request.bytes);
  }
  return access;
}

// Of some lanes in one cache line, those whose accesses lie wholly in the region.
LaneMask lanes_inside(const Request& request, LaneMask in_line, const Region& region) {
  const Address line = request.address(first_lane(in_line)) / line_bytes * line_bytes;
  if (region.contains(line, line_bytes)) return in_line;
  LaneMask inside = 0;
  for (const int lane : Lanes{in_line}) {
    if (region.contains(request.address(lane), request.bytes)) inside |= lane_bit(lane);
  }
  return inside;
}

void access_line(Request& request, const Footprint& footprint, Allocation& allocation, std::uint64_t line) {
  PendingAccesses& pending = request.issue.turn.block.pending;
  if (request.stores()) {
    if (std::ranges::find(pending.stored_to, &allocation) == pending.stored_to.end())
      pending.stored_to.push_back(&allocation);
    return;
  }
  const VisibleLine visible = visible_line(pending, allocation, line);
  const bool is_defined = visible.defined == nullptr || footprint.is_all_set(visible.defined);
  if (!is_defined) request.note_undefined(footprint, visible.defined, nullptr, name_of(allocation.region()));
  if (request.loads()) {
    footprint.gather(request.values.data(), visible.data);
    return;
  }

  request.combine(footprint, allocation.data(line), request.access.combine_global);
  if (is_defined) return;
  footprint.scatter(allocation.defined(line), all_defined.data());
  if (!request.access.overwrites) report_undefined_stores(request, footprint.lanes);
}

// A bit for each of the cache line's four sectors.
std::uint32_t sectors_of(const Footprint& footprint) {
  if (std::has_single_bit(footprint.lanes)) return 1U << footprint.offsets[first_lane(footprint.lanes)] / sector_bytes;
  std::uint32_t sectors = 0;
#pragma GCC unroll 1
  for (int lane = 0; lane < warp_size; ++lane) {
    const std::uint32_t is_active = (footprint.lanes & lane_bits[lane]) != 0 ? 1 : 0;
    sectors |= is_active << footprint.offsets[lane] / sector_bytes;
  }
  return sectors;
}

[[gnu::noinline]] void add_to_footprint(const Request& request, Address address, std::uint32_t sectors) {
  const std::uint32_t marks = (request.stores() ? 0 : sectors) | (request.loads() ? 0 : sectors << 4);
  request.issue.turn.worker.touched_sectors[address / line_bytes * line_bytes] |= static_cast<std::uint8_t>(marks);
}

void count_global(const Request& request, LaneMask lanes, int sectors) {
  Counters& counters = request.issue.counters();
  if (!request.loads() && !request.stores()) return;
  ++(request.loads() ? counters.global_load_requests : counters.global_store_requests);
  (request.loads() ? counters.global_load_sectors : counters.global_store_sectors) += sectors;
  counters.global_bytes += std::int64_t{request.bytes} * std::popcount(lanes);
}

// Returns the lanes that changed nothing.
LaneMask make_store(const LineAccess& access, const PendingAccesses& pending, const Footprint& footprint) {
  Allocation& allocation = *access.allocation;
  const std::uint64_t page = access.line / page_bytes * page_bytes;
  if (access.has_undefined) {
    for (const int lane : Lanes{access.lanes}) {
      allocation.define(page + footprint.offsets[lane], access.bytes,
                        defined_bits_of(access, pending) + std::size_t{access.bytes} * lane);
    }
  } else if (std::byte* const defined = allocation.defined(page)) {
    footprint.scatter(defined, all_defined.data());
  }
  return footprint.overwrite(allocation.data(page), pending.payload.data() + access.payload);
}

[[gnu::noinline]] void tell_of_lanes(const Grid& grid, const Block& block, const LineAccess& access) {
  const bool stores = access.payload != LineAccess::no_payload;
  const int first_thread = grid.works.present().layout.thread(access.record);
  for (const int lane : Lanes{access.lanes}) {
    grid.launch.on_access({.address = access.allocation->address_of(access.line + access.offsets[lane]),
                           .bytes = access.bytes,
                           .block = block.index,
                           .thread = first_thread + lane,
                           .reads = !stores,
                           .writes = stores || kind_of(access.record) == AccessKind::atomic});
  }
}

}  // namespace

VisibleLine visible_line(PendingAccesses& pending, Allocation& allocation, std::uint64_t line) {
  if (std::ranges::find(pending.stored_to, &allocation) != pending.stored_to.end()) {
    for (; pending.accesses_in_own_lines < pending.accesses.size(); ++pending.accesses_in_own_lines) {
      const LineAccess& access = pending.accesses[pending.accesses_in_own_lines];
      if (access.payload != LineAccess::no_payload) add_to_own_lines(pending, access);
    }
    if (const auto own = pending.own_lines.find(allocation.address_of(line)); own != pending.own_lines.end())
      return {own->second.data.data(), own->second.defined.data()};
  }
  return {allocation.data(line), allocation.defined(line)};
}

void access_global(Request& request, LaneMask lanes) {
  Turn& turn = request.issue.turn;
  PendingAccesses& pending = turn.block.pending;
  LineAccess access = begin_pending(request, lanes);
  const Row offsets = row_of([&](int lane) { return request.low[lane] % line_bytes; });
  int sectors = 0;
  LaneMask astray = 0;
  Allocation* allocation = nullptr;

  for (LaneMask left = lanes; left != 0; left &= ~access.lanes) {
    const int first = first_lane(left);
    const Address address = request.address(first);
    access.lanes = lane_bit(first);
    if (allocation == nullptr || !allocation->region().contains(address, request.bytes)) {
      Allocation* const found = turn.grid.memory.find(address, request.bytes);
      if (found == nullptr) {
        astray |= access.lanes;
        continue;
      }
      allocation = found;
    }
    const LaneMask in_line = left & lanes_where([&](int lane) {
                               return ((request.low[lane] ^ request.low[first]) / line_bytes |
                                       (request.high[lane] ^ request.high[first])) == 0;
                             });
    access.lanes = lanes_inside(request, in_line, allocation->region());
    access.allocation = allocation;
    access.line = allocation->offset_of(address) / line_bytes * line_bytes;
    const bool is_constant = allocation->region().kind == Region::Kind::constant;
    if (is_constant && !request.loads()) {
      report_fatal(request, access.lanes, Code::out_of_bounds,
                   name_of(allocation->region()).text + ", which a kernel may only read.");
      continue;
    }
    const Footprint footprint{offsets, access.lanes, request.bytes};
    access_line(request, footprint, *allocation, access.line);
    const std::uint32_t touched = sectors_of(footprint);
    sectors += std::popcount(touched);
    if (turn.grid.launch.measures_footprints) add_to_footprint(request, address, touched);
    if (!is_constant) pending.accesses.push_back(access);
  }
  if (astray != 0) report_bad_global_address(request, astray, allocation != nullptr ? &allocation->region() : nullptr);

  const bool is_constant = request.access.space == ptx::Space::constant;
  if (!is_constant) count_global(request, lanes, sectors);
  request.record_step(is_constant ? ptx::Space::constant : ptx::Space::global, lanes, sectors);
  if (turn.alone) {
    commit(turn.grid, turn.worker, turn.block);
    pending.clear();
  } else if (pending.accesses.size() >= most_pending_accesses || pending.payload.size() >= most_payload_bytes) {
    turn.until = 0;
  }
}

void commit(const Grid& grid, Worker& worker, const Block& block, std::uint32_t part, std::uint32_t parts) {
  const PendingAccesses& pending = block.pending;
  for (const LineAccess& access : pending.accesses) {
    if (static_cast<std::uint32_t>(access.line / page_bytes) % parts != part) continue;
    Allocation& allocation = *access.allocation;
    const Row offsets = offsets_of(access, access.line % page_bytes);
    const bool stores = access.payload != LineAccess::no_payload;
    const LaneMask unchanged = stores ? make_store(access, pending, {offsets, access.lanes, access.bytes}) : 0;
    if (grid.launch.on_access) {
      tell_of_lanes(grid, block, access);
      continue;
    }

    const Ordering ordering{grid.works, grid.releases, pending.viewpoints[access.viewpoint]};
    allocation.cells(access.line, grid.frugal)
        .access({offsets, access.lanes, access.bytes, access.record, unchanged}, ordering, worker.races);
    const Moment moment{grid.phase, block.number, block.operations + (&access - pending.accesses.data())};
    for (const Race& race : worker.races) {
      report_race(race, grid.works, worker.faults, moment, [&] {
        const Address address = allocation.address_of(access.line / page_bytes * page_bytes + race.offset);
        return std::pair(name_of(allocation.region()),
                         static_cast<std::int64_t>(address - allocation.region().address));
      });
    }
    worker.races.clear();
  }
}

}  // namespace warpscope::simulator
