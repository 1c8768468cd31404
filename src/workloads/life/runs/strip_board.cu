#include "workloads/life/runs/strip_board.hpp"

#include "engine/data/for_each.cuh"
#include "workloads/life/model/board.hpp"

namespace warpscope::life {

void close_seam(const StripBoard& board, Size size, const Context& context) {
  const int width = size.width;
  const int whole = width / 64;
  const int used = width % 64;
  const int west_chunk = (divide_up(width, 32 * board.parts) + 2) * (board.parts / 2) - 1;
  for_each(Where::device, board.planes, size.height, context, [=] HOST_DEVICE(std::int64_t plane, std::int64_t y) {
    const std::uint64_t rest = board.get(whole, y, plane) & low_bits(used);
    std::uint64_t east = whole > 0 ? board.get(0, y, plane) : rest;
    std::uint64_t west =
        (used > 0 ? rest << (64 - used) : 0) | (whole > 0 ? board.get(whole - 1, y, plane) >> used : 0);
    for (int filled = width; filled < 64; filled *= 2) {
      east |= east << filled;
      west |= west >> filled;
    }
    board.set(whole, y, plane, rest | east << used);
    if (used > 0) board.set(whole + 1, y, plane, east >> (64 - used));
    board.set(west_chunk, y, plane, west);
  });
}

void read_strip_band(const MutableBand& band, const StripBoard& board, const Context& context) {
  const Region region = band.region;
  if (band.type == ElementType::bit()) {
    for_each(Where::device, divide_up(region.width, 64), region.height, context,
             [=] HOST_DEVICE(std::int64_t chunk, std::int64_t y) {
               band.row<std::uint64_t>(y)[chunk] = board.get(region.x / 64 + chunk, region.y + y, 0);
             });
    return;
  }
  for_each(Where::device, region.width, region.height, context, [=] HOST_DEVICE(std::int64_t column, std::int64_t y) {
    const unsigned x = region.x + column;
    const unsigned* planes = board.pair(x / 64, region.y + y) + x % 2 * board.planes;
    unsigned state = 0;
    for (int plane = 0; plane < board.planes; ++plane) state |= (planes[plane] >> x % 64 / 2 & 1) << plane;
    band.row<Cell>(y)[column] = state;
  });
}

void write_strip_band(const StripBoard& board, const Band& band, const Context& context) {
  const Region region = band.region;
  for_each(Where::device, divide_up(region.width, 64), region.height, context,
           [=] HOST_DEVICE(std::int64_t chunk, std::int64_t y) {
             for (int plane = 0; plane < board.planes; ++plane) {
               std::uint64_t cells = band.type == ElementType::bit() ? band.row<std::uint64_t>(y)[chunk] : 0;
               for (int i = 0; band.type == ElementType::u8() && i < 64 && 64 * chunk + i < region.width; ++i) {
                 cells |= std::uint64_t{band.row<Cell>(y)[64 * chunk + i] >> plane & 1U} << i;
               }
               board.set(region.x / 64 + chunk, region.y + y, plane, cells);
             }
           });
}

}  // namespace warpscope::life
