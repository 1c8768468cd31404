#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/warps/warp_replay.hpp"

namespace warpscope {

// An item that a thread of a block stores to.
struct ItemStore {
  Point item;
  int thread = 0;
};

struct Writer {
  std::int64_t block = 0;
  int thread = 0;
  std::vector<ItemStore> stores;  // all of that block's
};

// Replays a block, and returns its stores to global memory.
using StoresOfBlock = std::function<std::vector<simulator::LaneAccess>(std::int64_t block)>;

// Finds the thread that stores to an item, in a kernel that does not say how it shares out its work. It sees what block
// 0 writes, and tries the blocks that the usual layouts would then have at the item. Empty if none of those writes it.
std::optional<Writer> find_writer(Point item, const simulator::Extent& grid, const std::vector<KernelArray>& arrays,
                                  const StoresOfBlock& stores_of);

}  // namespace warpscope
