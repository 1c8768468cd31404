#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/parameter.hpp"
#include "engine/data/band.hpp"
#include "gpu/launch_watch.hpp"

namespace warpscope {

// Who computes one item. Each region is the rectangle round the item that has the same owner.
struct Owner {
  Point block;
  std::optional<Point> thread;  // none where that is settled only at run time
  Region block_part;
  Region warp_part;  // empty on the host
  Region tile;       // what the block stages, halo included; empty if it stages nothing
};

// Where the items lie in a run's own memory.
struct Storage {
  std::int64_t pitch = 0;       // bytes from one row to the next
  std::int64_t unit_bytes = 0;  // from one unit of a row to the next; 0 if the items are never stored
  std::int64_t items_a_unit = 1;
  std::int64_t first_byte = 0;
  std::string remark;

  [[nodiscard]] std::int64_t offset(Point item) const {
    return first_byte + item.y * pitch + item.x / items_a_unit * unit_bytes;
  }
  // "byte 39,734 = 77 × pitch 512 + 310 × 1"
  [[nodiscard]] std::string spell_out(Point item) const;
};

// What is read to compute one item.
struct Reads {
  std::string text;             // "its 8 neighbours and itself"
  std::vector<Region> regions;  // those that are items too
};

// How a run cuts one whole step into pieces, taken from the same figures as its launches. The window keeps it after
// the run is gone, so its functions hold copies.
struct Decomposition {
  Region items;                      // from (0, 0), unless the problem is unbounded
  std::string summary;               // "64×4,096 blocks of 128×2 threads"
  std::string block_name = "block";  // or "task", "patch"
  std::vector<Region> stream_bands;  // one for each stream, if there are several
  std::function<Owner(Point)> owner;
  std::function<Reads(Point)> reads;
  Storage storage;
  // The part of each block, if there are blocks only here and there.
  std::shared_ptr<const std::vector<Region>> scattered_blocks;

  [[nodiscard]] bool has_owner(Point item) const;
};

constexpr std::int64_t warp_threads = 32;

// The cell of a grid from (0, 0) that holds `item`.
constexpr Region cell_round(Point item, Size cell) {
  return {item.x - item.x % cell.width, item.y - item.y % cell.height, cell.width, cell.height};
}

// A grid of two-dimensional blocks. A thread takes a rectangle of items.
Decomposition in_blocks(Size items, Size threads, Size items_a_thread = {1, 1});

// One-dimensional blocks over the items in reading order. A block takes `rounds` stretches that follow each other, and
// a thread takes `items_a_thread` neighbours from each.
Decomposition in_line(Size items, std::int64_t threads, std::int64_t rounds = 1, std::int64_t items_a_thread = 1);

// A grid-stride loop over the items in reading order.
Decomposition in_strides(Size items, std::int64_t blocks, std::int64_t threads);

// A Thrust algorithm over the items in reading order, by the launch that it was seen to make for `count` of them.
Decomposition as_launched(Size items, const gpu::LaunchShape& shape, std::int64_t count);

// Bands of rows from the top, each a launch like `one_band` on a stream of its own.
Decomposition on_streams(Decomposition one_band, const std::vector<Region>& bands);

// The host's threads take tasks of whole rows, whichever is free.
Decomposition in_tasks(Size items, std::int64_t rows_a_task);

// No pieces that can be known beforehand: one thread, or a scheduler that cuts as it goes.
Decomposition undivided(Size items, std::string summary);

}  // namespace warpscope
