#include "workloads/life/paint/change_kernels.hpp"

#include "core/random.hpp"
#include "engine/data/for_each.cuh"
#include "workloads/life/model/band_cells.hpp"

namespace warpscope::life {
namespace {

// Hashes the cells of `part`, which is relative to the band's corner. The hashes of a tile's parts can be added up.
HOST_DEVICE std::uint64_t signature_of(const Band& band, const Region& part) {
  const bool of_bits = band.type == ElementType::bit();
  const int stride = of_bits ? 64 : 1;
  std::uint64_t sum = 0;
  for (std::int64_t y = part.y; y < part.bottom(); ++y) {
    for (std::int64_t x = of_bits ? part.x & ~63 : part.x; x < part.right(); x += stride) {
      const std::uint64_t cells =
          of_bits ? band.row<std::uint64_t>(y)[x / 64] & bit_range(part.x - x, part.right() - x) : band.row<Cell>(y)[x];
      if (cells != 0) sum += scramble(scramble(scramble(band.region.y + y) + band.region.x + x) ^ cells);
    }
  }
  return sum;
}

}  // namespace

void copy_history(const ChangeMap& to, const ChangeMap& from, Where where, const Context& context) {
  for_each(where, to.region.width, to.region.height, context, [=] HOST_DEVICE(std::int64_t x, std::int64_t y) {
    const Point place{to.region.x + x, to.region.y + y};
    to.tile(place) = from.shift == to.shift && from.region.contains(place) ? from.tile(place) : WatchedTile{};
  });
}

void hash_tiles(const ChangeMap& change_map, const Band& band, const Context& context) {
  const Region cells = band.region;
  const int shift = change_map.shift;
  const Point first{cells.x >> shift, cells.y >> shift};
  const Region touched = intersect(
      {first.x, first.y, ((cells.right() - 1) >> shift) + 1 - first.x, ((cells.bottom() - 1) >> shift) + 1 - first.y},
      change_map.region);
  for_each(band.where, touched.width, touched.height, context, [=] HOST_DEVICE(std::int64_t x, std::int64_t y) {
    const Point place{touched.x + x, touched.y + y};
    const std::int64_t side = std::int64_t{1} << shift;
    const Region part =
        intersect({place.x * side - cells.x, place.y * side - cells.y, side, side}, {0, 0, cells.width, cells.height});
    change_map.tile(place).fresh += signature_of(band, part);
  });
}

void note_changes(const ChangeMap& change_map, Transition transition, Where where, const Context& context) {
  for_each(where, change_map.region.width, change_map.region.height, context,
           [=] HOST_DEVICE(std::int64_t x, std::int64_t y) {
             WatchedTile& tile = change_map.tiles[y * change_map.region.width + x];
             const bool changed = tile.fresh != tile.signature;
             Changes changes = tile.changes;
             if (transition == Transition::start) {
               changes = {Changes::from_start | 1};
             } else if (transition == Transition::unrelated || changes.bits == 0) {
               changes = {1};
             } else if (transition == Transition::next_generation) {
               changes = changes.then(changed);
             } else if (changed) {  // an edit counts as a change in this generation
               changes = changes.watched() == 0 ? changes.then(true) : Changes{changes.bits | 1};
             }
             tile = {tile.fresh, 0, changes};
           });
}

}  // namespace warpscope::life
