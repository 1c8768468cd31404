#pragma once

#include "core/parameter.hpp"
#include "engine/data/context.hpp"
#include "workloads/life/impl/bit_logic.hpp"

namespace warpscope::life {

// The board of `tuned`, for code that learns at run time what its StripWords are. It goes by chunks of 64 cells.
// A row is its words, then one for the cells east of them and one for the cells west of them.
struct StripBoard {
  char* bytes;
  std::int64_t pitch;
  int planes;
  int parts;  // 2, or 4 with one plane

  [[nodiscard]] HOST_DEVICE std::uint64_t get(std::int64_t chunk, std::int64_t y, int plane) const {
    if (parts == 2) return gather({pair(chunk, y)[plane], pair(chunk, y)[planes + plane]});
    const auto both = [&](int part) {
      return static_cast<unsigned>(gather({half(chunk, y, part), half(chunk, y, part + 2)}));
    };
    return gather({both(0), both(1)});
  }

  HOST_DEVICE void set(std::int64_t chunk, std::int64_t y, int plane, std::uint64_t cells) const {
    const Dealt dealt = deal(cells);
    if (parts == 2) {
      pair(chunk, y)[plane] = dealt.even;
      pair(chunk, y)[planes + plane] = dealt.odd;
      return;
    }
    for (int part = 0; part < 2; ++part) {
      const Dealt again = deal(part == 0 ? dealt.even : dealt.odd);
      half(chunk, y, part) = static_cast<std::uint16_t>(again.even);
      half(chunk, y, part + 2) = static_cast<std::uint16_t>(again.odd);
    }
  }

  [[nodiscard]] HOST_DEVICE unsigned* pair(std::int64_t chunk, std::int64_t y) const {
    return reinterpret_cast<unsigned*>(bytes + y * pitch) + chunk * 2 * planes;
  }
  // With four parts, a chunk has one half of each.
  [[nodiscard]] HOST_DEVICE std::uint16_t& half(std::int64_t chunk, std::int64_t y, int part) const {
    return reinterpret_cast<std::uint16_t*>(bytes + y * pitch)[chunk / 2 * 8 + 2 * std::int64_t{part} + chunk % 2];
  }
};

// In bytes, for either number of parts.
constexpr std::int64_t strip_pitch(std::int64_t width, int planes) {
  return round_up((divide_up(width, 128) + 2) * 16 * planes, 32);
}

// When a torus ends inside a word, no word holds the cells across the seam in the right places. This puts some of them
// after each row's last cell, and in its west word.
void close_seam(const StripBoard& board, Size size, const Context& context);

void gather_band(const MutableBand& band, const StripBoard& board, const Context& context);
void deal_band(const StripBoard& board, const Band& band, const Context& context);

}  // namespace warpscope::life
