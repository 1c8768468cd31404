#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "simulator/memory/allocation.hpp"

namespace warpscope::simulator {

// The part of a warp's request that falls in one cache line of global memory.
struct LineAccess {
  static constexpr std::int32_t no_payload = -1;

  Allocation* allocation = nullptr;
  std::uint64_t line = 0;  // its offset in the allocation
  Record record = 0;       // of lane 0
  LaneMask lanes = 0;
  // Where a store's values start in PendingAccesses::payload, lane after lane. If some are undefined, their defined
  // bits follow in the same form.
  std::int32_t payload = no_payload;
  std::uint16_t viewpoint = 0;  // in PendingAccesses::viewpoints
  std::uint8_t bytes = 0;       // for each lane
  bool has_undefined = false;
  std::array<std::uint8_t, warp_size> offsets{};  // in the line
};

// What a block has done to global memory in its present turn. Blocks run side by side on memory that does not change.
// Their stores are made, and their accesses checked for races, afterwards and in the order of the blocks.
struct PendingAccesses {
  // A line with the block's own stores in it.
  struct Line {
    std::array<std::byte, line_bytes> data;
    std::array<std::byte, line_bytes> defined;
  };

  std::vector<LineAccess> accesses;
  std::vector<Viewpoint> viewpoints;
  std::vector<std::byte> payload;
  std::vector<const Allocation*> stored_to;

  // Made only when the block loads from an array that it has stored to.
  std::unordered_map<Address, Line> own_lines;
  std::size_t accesses_in_own_lines = 0;

  void clear() {
    accesses.clear();
    viewpoints.clear();
    payload.clear();
    stored_to.clear();
    if (!own_lines.empty()) own_lines.clear();
    accesses_in_own_lines = 0;
  }
};

}  // namespace warpscope::simulator
