#include <bit>
#include <cmath>
#include <cstring>

#include "engine/data/for_each.cuh"
#include "workloads/nearest/runs/map_kernels.hpp"

namespace warpscope::nearest {
namespace {

HOST_DEVICE int pixel_at(const Map& map, const Region& region, std::int64_t x, std::int64_t y) {
  return static_cast<int>((region.y + y) * map.grid.width + region.x + x);
}

HOST_DEVICE float field_at(const Map& map, std::size_t field, int pixel) {
  const int index = map.index[pixel];
  if (index < 0 || index >= map.count) return NAN;
  if (field == NearestProblem::index) return static_cast<float>(index);
  if (field == NearestProblem::distance) return sqrtf(map.squared[pixel]);
  return sqrtf(squared_distance(map.samples[index], map.grid.point(pixel)));
}

}  // namespace

void derive_field(const Map& map, std::size_t field, const MutableBand& band, const Context& context) {
  for_each(band.where, band.region.width, band.region.height, context, [=] HOST_DEVICE(std::int64_t x, std::int64_t y) {
    band.row<float>(y)[x] = field_at(map, field, pixel_at(map, band.region, x, y));
  });
}

void store_distances(const Map& map, const Band& band, const Context& context) {
  for_each(band.where, band.region.width, band.region.height, context, [=] HOST_DEVICE(std::int64_t x, std::int64_t y) {
    const float distance = band.row<float>(y)[x];
    map.squared[pixel_at(map, band.region, x, y)] = distance * distance;
  });
}

// Floats that are not negative have the same order as their bits. Each pixel makes a 64-bit word, with the inverted
// bits of its squared distance above its own number. The least word then belongs to the first of the furthest pixels.
Gap find_largest_gap(const MapRun& run, Context& context) {
  const float* const squared = run.map().squared;
  const GridGeometry geometry = run.problem().geometry;
  const double radius = run.problem().radius;
  const OutlineMask outline = run.outline();
  const Tally least =
      add_up(run.where(), run.pixels_done(), 1, context, [=] HOST_DEVICE(std::int64_t pixel, std::int64_t) {
        Tally tally;
        if (radius < HUGE_VAL && !in_disc(geometry.grid_point(pixel), radius)) return tally;
        if (!outline.contains(static_cast<int>(pixel), geometry.width)) return tally;
        std::uint32_t bits;
        memcpy(&bits, squared + pixel, sizeof bits);
        tally.first = Tally::Number{~bits} << 32 | static_cast<Tally::Number>(pixel);
        return tally;
      });
  if (least.first == Tally::none) return {};
  const double largest = std::bit_cast<float>(~static_cast<std::uint32_t>(least.first >> 32));
  return {std::sqrt(largest), static_cast<std::uint32_t>(least.first)};
}

}  // namespace warpscope::nearest
