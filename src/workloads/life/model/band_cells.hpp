#pragma once

#include <algorithm>
#include <cstring>

#include "engine/data/band.hpp"
#include "workloads/life/model/board.hpp"

// The cells of a band of bits or of bytes, one or 64 at a time. Places count from the band's corner.
namespace warpscope::life {

HOST_DEVICE inline int state_of(const Band& band, std::int64_t x, std::int64_t y) {
  const Cell* row = band.row<Cell>(y);
  return band.type == ElementType::u8() ? row[x] : row[x / 8] >> x % 8 & 1;
}

// A bit for each of the first eight of `count` bytes that is not 0.
HOST_DEVICE inline std::uint64_t occupied_eight(const Cell* cells, std::int64_t count) {
  std::uint64_t bytes = 0;
  // The device can load them at once only from an aligned address.
  if (count >= 8 && reinterpret_cast<std::uintptr_t>(cells) % 8 == 0) {
    memcpy(&bytes, __builtin_assume_aligned(cells, 8), 8);
  } else {
    for (int i = 0; i < count && i < 8; ++i) bytes |= std::uint64_t{cells[i]} << 8 * i;
  }
  // The sum carries into the top bit of each byte that has a lower one, and the product gathers the top bits.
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

// Gives the cells under `which` one state, and leaves the others.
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

// Makes the cells under `alive` live, and the others empty.
HOST_DEVICE inline void write_word(const MutableBand& band, std::int64_t word, std::int64_t y, std::uint64_t alive) {
  if (band.type == ElementType::bit()) {
    band.row<std::uint64_t>(y)[word] = alive;
    return;
  }
  const std::int64_t count = std::min<std::int64_t>(band.region.width - 64 * word, 64);
  for (int i = 0; i < count; ++i) band.row<Cell>(y)[64 * word + i] = alive >> i & 1;
}

}  // namespace warpscope::life
