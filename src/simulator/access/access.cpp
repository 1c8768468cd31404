#include "simulator/access/access.hpp"

#include <fmt/format.h>

#include <utility>

#include "simulator/access/faults.hpp"
#include "simulator/access/global_memory.hpp"
#include "simulator/access/private_memory.hpp"
#include "simulator/access/shared_memory.hpp"
#include "simulator/model/vector_width.hpp"
#include "simulator/program/windows.hpp"

namespace warpscope::simulator {
namespace {

// The lanes of a request, by the memory that they address.
struct LanesBySpace {
  LaneMask global = 0;
  LaneMask shared = 0;
  LaneMask local = 0;
  LaneMask param = 0;
};

LanesBySpace split_by_space(const Request& request) {
  const LaneMask lanes = request.issue.lanes;
  switch (request.access.space) {
    case ptx::Space::shared: return {.shared = lanes};
    case ptx::Space::local: return {.local = lanes};
    case ptx::Space::param: return {.param = lanes};
    case ptx::Space::generic: break;
    default: return {.global = lanes};
  }
  const auto in = [&](std::uint32_t window) {
    return lanes & lanes_where([&](int lane) { return request.high[lane] == window; });
  };
  LanesBySpace split{.shared = in(shared_window), .local = in(local_window), .param = in(param_window)};
  split.global = lanes & ~(split.shared | split.local | split.param);
  return split;
}

// Other blocks can see the order of atomics and flags in global memory, and of whatever publishes a fence.
bool needs_block_alone(const Request& request, const LanesBySpace& split) {
  const Access& access = request.access;
  const bool changes = access.kind == AccessKind::atomic;
  if (split.global != 0 && (changes || access.acquires)) return true;
  return split.shared != 0 && changes && (access.releases || request.issue.turn.block.has_fenced);
}

[[gnu::cold, gnu::noinline]] void report_misaligned(Request& request, const LanesBySpace& split, LaneMask lanes) {
  const int lane = first_lane(lanes);
  const Grid& grid = request.issue.turn.grid;
  ArrayName array{"its memory"};
  if (has_lane(split.global, lane)) {
    const Allocation* const allocation = grid.memory.find(request.address(lane), 1);
    if (allocation == nullptr) {
      report_bad_global_address(request, lanes, nullptr);
      request.issue.end_launch(Ending::illegal_address);
      return;
    }
    array = name_of(allocation->region());
  } else if (const std::size_t slot = shared_slots.slot_of(request.low[lane]);
             has_lane(split.shared, lane) && slot < grid.kernel.shared.size()) {
    array = name_of(grid.kernel.shared[slot]);
  }
  report_fatal(request, lanes, Code::misaligned,
               fmt::format("{} of {} at an address that is {} past a multiple of {}. A card needs each access to be "
                           "aligned to its size.",
                           counted(request.bytes, "byte"), array.text,
                           counted(request.low[lane] % request.bytes, "byte"), request.bytes),
               array);
}

bool is_aligned(Request& request, const LanesBySpace& split) {
  const std::uint32_t low_bits = request.bytes - 1;
  const LaneMask lanes =
      request.issue.lanes & lanes_where([&](int lane) { return (request.low[lane] & low_bits) != 0; });
  if (lanes != 0) report_misaligned(request, split, lanes);
  return lanes == 0;
}

// Any warp's fence counts, since a barrier may have come between it and this store.
[[gnu::noinline]] void publish_fences(const Issue& issue) {
  Block& block = issue.turn.block;
  ++block.time;
  for (Warp& warp : block.warps) {
    if (!std::exchange(warp.has_unpublished_fence, false) && &warp != &issue.warp) continue;
    warp.fenced.warp = warp.index;
    warp.fenced.store = block.time;
    issue.turn.grid.releases.add(block.number, warp.fenced);
  }
}

void synchronise_through(const Request& request, const LanesBySpace& split) {
  const Issue& issue = request.issue;
  const Access& access = request.access;
  if ((split.global | split.shared) == 0) return;
  if (access.kind == AccessKind::atomic && issue.turn.block.has_fenced) publish_fences(issue);
  if (access.acquires) issue.warp.viewpoint.acquired = issue.turn.grid.releases.count();
  if (access.acquires || access.kind == AccessKind::poll) {
    for (const int lane : Lanes{issue.lanes}) issue.warp.spin.saw(request.low[lane], request.first_word(lane));
  }
}

void check_operands(const Issue& issue, const LanesBySpace& split) {
  const Operation& operation = issue.operation;
  require_defined(issue, operation.inputs[0], "becomes an address");
  if (operation.kind != Operation::Kind::atomic) return;
  for (const RowIndex row : operation.read_rows().subspan(2))
    require_defined(issue, row, split.global != 0 ? "reaches global memory" : "goes into an atomic");
}

std::optional<PeekedByte> peek_at(const Scratchpad& memory, std::size_t offset) {
  return PeekedByte{memory.data[offset], memory.defined[offset] == std::byte{0xff}, memory.origin(offset)};
}

bool make_access(const Issue& issue) {
  Request request(issue);
  const LanesBySpace split = split_by_space(request);
  if (needs_block_alone(request, split) && !issue.turn.claim_alone()) return false;
  if (issue.frame.undefined.any()) check_operands(issue, split);
  if (request.stores()) request.take_from_registers();

  if (request.access.in_frame) {
    access_own_frame(request);
  } else if (is_aligned(request, split)) {
    if (request.access.releases) fence(issue);
    if (split.global != 0) access_global(request, split.global);
    if (split.shared != 0) access_shared(request, split.shared);
    if (split.local != 0) access_local(request, split.local);
    if (split.param != 0) access_arguments(request, split.param);
    if (issue.operation.kind == Operation::Kind::atomic) ++issue.counters().atomic_requests;
    synchronise_through(request, split);
  }
  request.give_to_registers();
  return true;
}

}  // namespace

bool access_memory(const Issue& issue) {
  static const auto access = fastest<make_access>();
  return access(issue);
}

void load_argument(const Issue& issue) {
  const Access& access = issue.operation.access;
  const std::byte* bytes = issue.turn.grid.launch.arguments.data() + access.offset;
  const int unused_bits = 32 - 8 * access.part_bytes;
  for (int part = 0; part < access.parts; ++part, bytes += access.part_bytes) {
    std::uint32_t value = 0;
    for_each_lane(1, access.part_bytes,
                  [&](int /*lane*/, auto size) { std::memcpy(&value, bytes, std::min<std::size_t>(size, 4)); });
    if (access.is_signed) value = static_cast<std::int32_t>(value << unused_bits) >> unused_bits;
    issue.write(part, broadcast(value));
  }
}

void fence(const Issue& issue) {
  Warp& warp = issue.warp;
  warp.fenced = {.barrier = warp.viewpoint.barrier, .fence = ++issue.turn.block.time};
  warp.has_unpublished_fence = issue.turn.block.has_fenced = true;
  warp.spin.paused();
}

std::optional<PeekedByte> peek(const Issue& issue, int lane, Address address) {
  const Grid& grid = issue.turn.grid;
  const auto low = static_cast<std::uint32_t>(address);
  switch (space_of_window(static_cast<std::uint32_t>(address >> 32))) {
    case ptx::Space::local: {
      const Frame* const frame = frame_holding(issue.frame, low);
      if (frame == nullptr) return std::nullopt;
      const std::uint32_t position = low - local_slots.start(local_slots.slot_of(low));
      const LocalArrays::Array& array = frame->routine->arrays.nearest(static_cast<std::int32_t>(position));
      if (position - array.position >= array.bytes) return std::nullopt;
      const std::uint32_t offset = array.offset + position - array.position;
      return peek_at(frame->local, std::size_t{frame->routine->frame_bytes} * lane + offset);
    }
    case ptx::Space::shared: {
      const std::size_t slot = shared_slots.slot_of(low);
      const std::uint32_t offset = low - shared_slots.start(slot);
      if (slot >= grid.kernel.shared.size() || offset >= size_of(grid.kernel.shared[slot], grid.launch))
        return std::nullopt;
      return peek_at(issue.turn.block.shared.bytes, grid.kernel.shared[slot].offset + offset);
    }
    case ptx::Space::param:
      if (low - arguments_start >= grid.launch.arguments.size()) return std::nullopt;
      return PeekedByte{grid.launch.arguments[low - arguments_start]};
    default: break;
  }
  Allocation* const allocation = grid.memory.find(address, 1);
  if (allocation == nullptr) return std::nullopt;
  const std::uint64_t line = allocation->offset_of(address) / line_bytes * line_bytes;
  return PeekedByte{visible_line(issue.turn.block.pending, *allocation, line).data[address % line_bytes]};
}

}  // namespace warpscope::simulator
