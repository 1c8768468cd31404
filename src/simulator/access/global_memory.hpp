#pragma once

#include "simulator/access/request.hpp"

namespace warpscope::simulator {

// For constant memory too.
void access_global(Request& request, LaneMask lanes);

// A cache line as the block sees it, with its own pending stores. `defined` is null if every bit is.
struct VisibleLine {
  const std::byte* data;
  const std::byte* defined;
};
VisibleLine visible_line(PendingAccesses& pending, Allocation& allocation, std::uint64_t line);

// Makes a block's pending stores and checks its accesses, for the pages in one of `parts` shares of memory.
[[gnu::noinline]] void commit(const Grid& grid, Worker& worker, const Block& block, std::uint32_t part = 0,
                              std::uint32_t parts = 1);

}  // namespace warpscope::simulator
