#pragma once

#include <array>
#include <bitset>
#include <string>
#include <vector>

#include "engine/warps/warp_replay.hpp"
#include "simulator/memory/banks.hpp"

// What one step of a replayed warp touches, in the forms that the Warps view draws.
namespace warpscope {

constexpr int shared_banks = simulator::bank_count;

struct Sector {
  simulator::Address address = 0;
  std::bitset<simulator::sector_bytes> used;  // a bit for each byte that some lane asked for
};

// The sectors of a step in global memory, by rising address.
std::vector<Sector> sectors_of(const simulator::Step& step);

// For a step in shared memory: the distinct 4-byte words that each bank serves, by rising number.
std::array<std::vector<simulator::Address>, shared_banks> words_in_banks(const simulator::Step& step);

// The wavefronts of a step in shared memory, beyond the least that its lanes' bytes need.
int conflicts_of(const simulator::Step& step);

// The items whose elements a step in global memory touches, a region for each lane that touches any.
std::vector<Region> items_touched(const WarpReplay& replay, const simulator::Step& step);

// "load from `in`", "store to shared memory", "barrier"
std::string action_of(const WarpReplay& replay, const simulator::Step& step);

// "2 sectors, 32 of 64 bytes used", "no bank conflict"
std::string cost_of(const simulator::Step& step);

// A block's shared memory, as cells of the size of its smallest store.
struct SharedTile {
  enum class Cell : std::uint8_t { unwritten, zero, other };

  int cell_bytes = 1;
  int columns = 1;
  std::vector<Cell> cells;  // empty if the block stores nothing there
};

// Shared memory once the warp has made step number `step`. A card runs a block's warps side by side, so between two
// barriers each other warp is taken to have made as many stores as this one.
SharedTile shared_tile_at(const WarpReplay& replay, std::size_t step);

}  // namespace warpscope
