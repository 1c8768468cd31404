#pragma once

#include "core/parameter.hpp"
#include "engine/data/context.hpp"
#include "workloads/life/model/bit_logic.hpp"

namespace warpscope::life {

// A view of the board of `tuned`, for code that learns only at run time which StripWord (see tuned_kernel.cuh) the
// board is made of. It reads and writes chunks of 64 cells. After its last word, each row has two spare words: the
// first for the cells east of the row's end, and the second for the cells west of its start.
struct StripBoard {
  char* bytes;
  std::int64_t pitch;
  int planes;
  int parts;  // of a word: 2, or 4 if there is only one plane

  [[nodiscard]] HOST_DEVICE std::uint64_t get(std::int64_t chunk, std::int64_t y, int plane) const {
    if (parts == 2) return interleave({pair(chunk, y)[plane], pair(chunk, y)[planes + plane]});
    const auto both = [&](int part) {
      return static_cast<unsigned>(interleave({half(chunk, y, part), half(chunk, y, part + 2)}));
    };
    return interleave({both(0), both(1)});
  }

  HOST_DEVICE void set(std::int64_t chunk, std::int64_t y, int plane, std::uint64_t cells) const {
    const Deinterleaved split = deinterleave(cells);
    if (parts == 2) {
      pair(chunk, y)[plane] = split.even;
      pair(chunk, y)[planes + plane] = split.odd;
      return;
    }
    for (int part = 0; part < 2; ++part) {
      const Deinterleaved again = deinterleave(part == 0 ? split.even : split.odd);
      half(chunk, y, part) = static_cast<std::uint16_t>(again.even);
      half(chunk, y, part + 2) = static_cast<std::uint16_t>(again.odd);
    }
  }

  [[nodiscard]] HOST_DEVICE unsigned* pair(std::int64_t chunk, std::int64_t y) const {
    return reinterpret_cast<unsigned*>(bytes + y * pitch) + chunk * 2 * planes;
  }
  // A word of four parts holds two chunks, and each chunk has one 16-bit half of every part.
  [[nodiscard]] HOST_DEVICE std::uint16_t& half(std::int64_t chunk, std::int64_t y, int part) const {
    return reinterpret_cast<std::uint16_t*>(bytes + y * pitch)[chunk / 2 * 8 + 2 * std::int64_t{part} + chunk % 2];
  }
};

// The pitch in bytes, which suits words of either two or four parts.
constexpr std::int64_t strip_pitch(std::int64_t width, int planes) {
  return round_up((divide_up(width, 128) + 2) * 16 * planes, 32);
}

// When a torus's width is not a whole number of words, no word holds the cells from the opposite edge in the bits where
// the kernel needs them. This copies each row's first cells to just after its last cell, and its last cells to its
// spare west word.
void close_seam(const StripBoard& board, Size size, const Context& context);

// These two copy a band out of the board and into the board, and convert between the two layouts.
void read_strip_band(const MutableBand& band, const StripBoard& board, const Context& context);
void write_strip_band(const StripBoard& board, const Band& band, const Context& context);

}  // namespace warpscope::life
