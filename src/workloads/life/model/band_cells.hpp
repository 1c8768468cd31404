#pragma once

#include <algorithm>
#include <cstring>

#include "engine/data/band.hpp"
#include "workloads/life/model/board.hpp"

// Reads and writes the cells of a band of bits or of bytes, either singly or as a word of 64 cells. Coordinates are
// relative to the band's top-left corner.
namespace warpscope::life {

HOST_DEVICE inline int state_of(const Band& band, std::int64_t x, std::int64_t y) {
  const Cell* row = band.row<Cell>(y);
  return band.type == ElementType::u8() ? row[x] : row[x / 8] >> x % 8 & 1;
}

// Returns a bit for each of the first eight bytes (or `count`, if that is fewer), set if the byte is not 0.
HOST_DEVICE inline std::uint64_t occupied_eight(const Cell* cells, std::int64_t count) {
  std::uint64_t bytes = 0;
  // The device can load eight bytes in one instruction only from an aligned address.
  if (count >= 8 && reinterpret_cast<std::uintptr_t>(cells) % 8 == 0) {
    memcpy(&bytes, __builtin_assume_aligned(cells, 8), 8);
  } else {
    for (int i = 0; i < count && i < 8; ++i) bytes |= std::uint64_t{cells[i]} << 8 * i;
  }
  // The addition sets the top bit of each byte that has any lower bit set. The multiplication then gathers the eight
  // top bits into the highest byte.
  constexpr std::uint64_t lower = 0x7f7f7f7f7f7f7f7f;
  return ((((bytes & lower) + lower) | bytes) & ~lower) * 0x0002040810204081 >> 56;
}

// A bit for each cell of the word that is in the band and not empty.
HOST_DEVICE inline std::uint64_t occupied_cells(const Band& band, std::int64_t word, std::int64_t y) {
  const std::int64_t count = band.region.width - 64 * word;
  if (band.type == ElementType::bit()) return band.row<std::uint64_t>(y)[word] & low_bits(count);
  std::uint64_t cells = 0;
  for (int i = 0; i < count && i < 64; i += 8)
    cells |= occupied_eight(band.row<Cell>(y) + 64 * word + i, count - i) << i;
  return cells;
}

// Sets the cells whose bits are set in `which` to `state`, and leaves the word's other cells alone.
HOST_DEVICE inline void set_cells(const MutableBand& band, std::int64_t word, std::int64_t y, std::uint64_t which,
                                  int state) {
  if (band.type == ElementType::bit()) {
    std::uint64_t& cells = band.row<std::uint64_t>(y)[word];
    cells = state != 0 ? cells | which : cells & ~which;
    return;
  }
  for (which &= low_bits(band.region.width - 64 * word); which != 0; which &= which - 1) {
    band.row<Cell>(y)[64 * word + lowest_bit(which)] = static_cast<Cell>(state);
  }
}

// Makes the cells whose bits are set in `alive` live, and the word's other cells empty.
HOST_DEVICE inline void write_word(const MutableBand& band, std::int64_t word, std::int64_t y, std::uint64_t alive) {
  if (band.type == ElementType::bit()) {
    band.row<std::uint64_t>(y)[word] = alive;
    return;
  }
  const std::int64_t count = std::min<std::int64_t>(band.region.width - 64 * word, 64);
  for (int i = 0; i < count; ++i) band.row<Cell>(y)[64 * word + i] = alive >> i & 1;
}

}  // namespace warpscope::life
