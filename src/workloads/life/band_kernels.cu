#include "workloads/life/band_kernels.hpp"

#include <cmath>
#include <cstring>

#include "engine/for_each.cuh"

namespace warpscope::life {
namespace {

using Index = std::int64_t;
using Word = std::uint64_t;

Index words_across(const Region& region) { return divide_up(region.width, 64); }

// Up to eight bytes as a little-endian word. The device can load them at once only from an aligned address.
HOST_DEVICE Word load_bytes(const Cell* cells, int count) {
  Word bytes = 0;
  if (count == 8 && reinterpret_cast<std::uintptr_t>(cells) % 8 == 0) {
    memcpy(&bytes, __builtin_assume_aligned(cells, 8), 8);
  } else {
    for (int i = 0; i < count; ++i) bytes |= Word{cells[i]} << 8 * i;
  }
  return bytes;
}

}  // namespace

void fill_with_soup(const MutableBand& band, const Soup& soup, const Context& context) {
  for_each(band.where, words_across(band.region), band.region.height, context, [=] HOST_DEVICE(Index word, Index y) {
    band.row<Word>(y)[word] = soup.cells(band.region.x / 64 + word, band.region.y + y);
  });
}

std::int64_t count_live(const Band& band, std::int64_t first_column, Context& context) {
  const Region region = band.region;
  const Tally total =
      add_up(band.where, words_across(region), region.height, context, [=] HOST_DEVICE(Index word, Index y) {
        const Index left = region.x + 64 * word;
        const Word cells = band.row<Word>(y)[word] & bit_range(first_column - left, region.right() - left);
        return Tally{Tally::Number(count_bits(cells))};
      });
  return static_cast<std::int64_t>(total.count);
}

void draw_line(const MutableBand& band, Point from, Point to, bool alive, const Context& context) {
  if (from.y > to.y) std::swap(from, to);
  const Index left = std::min(from.x, to.x);
  const Index right = std::max(from.x, to.x);
  const Point run{to.x - from.x, to.y - from.y};
  for_each(band.where, words_across(band.region), band.region.height, context, [=] HOST_DEVICE(Index word, Index row) {
    const Index down = band.region.y + row - from.y;
    if (down < 0 || down > run.y) return;
    // No sum follows the product, so no fused multiply-add can make the device round unlike the host.
    const auto across = [=](Index half_rows) { return double(run.x) * double(half_rows) / double(2 * run.y); };
    Index begin = left;
    Index end = right + 1;
    if (right - left < run.y) {  // steep: the nearest cell
      begin = from.x + llround(across(2 * down));
      end = begin + 1;
    } else if (run.y > 0) {  // shallow: the cells whose centres it passes while it is in this row
      const Index enters = from.x + Index(ceil(across(2 * down - 1)));
      const Index leaves = from.x + Index(ceil(across(2 * down + 1)));
      begin = std::max(std::min(enters, leaves), begin);
      end = std::min(std::max(enters, leaves), end);
    }
    const Index offset = band.region.x + 64 * word;
    const Word stroke = bit_range(begin - offset, end - offset);
    Word& cells = band.row<Word>(row)[word];
    cells = alive ? cells | stroke : cells & ~stroke;
  });
}

void pack(const MutableBand& band, const BoardView<const Cell>& board, const Context& context) {
  const Region region = band.region;
  for_each(band.where, divide_up(region.width, 8), region.height, context, [=] HOST_DEVICE(Index byte, Index y) {
    const int count = int(std::min<Index>(region.width - 8 * byte, 8));
    const Word cells = load_bytes(&board(int(region.x + 8 * byte), int(region.y + y)), count);
    // The product gathers the lowest bit of each byte in the top byte.
    band.row<std::uint8_t>(y)[byte] = std::uint8_t(cells * 0x0102040810204080 >> 56);
  });
}

void unpack(const BoardView<Cell>& board, const Band& band, const Context& context) {
  const Region region = band.region;
  for_each(band.where, divide_up(region.width, 8), region.height, context, [=] HOST_DEVICE(Index byte, Index y) {
    const int count = int(std::min<Index>(region.width - 8 * byte, 8));
    const unsigned bits = band.row<std::uint8_t>(y)[byte];
    Cell* cells = &board(int(region.x + 8 * byte), int(region.y + y));
    for (int i = 0; i < count; ++i) cells[i] = bits >> i & 1;
  });
}

}  // namespace warpscope::life
