#include "engine/data/band.hpp"

namespace warpscope {

std::vector<Region> cut_into_bands(const Region& region, ElementType type, std::int64_t limit_bytes) {
  std::vector<Region> bands;
  if (region.empty()) return bands;
  const std::int64_t columns = std::min(region.width, limit_bytes / row_bytes(type, 64) * 64);
  const std::int64_t rows = columns < region.width ? 1 : limit_bytes / row_bytes(type, columns);
  for (std::int64_t y = region.y; y < region.bottom(); y += rows) {
    for (std::int64_t x = region.x; x < region.right(); x += columns) {
      bands.push_back(intersect({x, y, columns, rows}, region));
    }
  }
  return bands;
}

}  // namespace warpscope
