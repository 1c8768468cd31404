#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "engine/data/context.hpp"
#include "engine/model/run.hpp"

// Fields that are mostly zeros, or have no edges. Work on them costs what they hold, not what their bounds enclose.
namespace warpscope {

// A run cannot grow any further. Its state is whole, and can be read.
class OutOfRoom : public MachineError {
 public:
  using MachineError::MachineError;
};

constexpr Region shifted(const Region& region, Point by) {
  return {region.x + by.x, region.y + by.y, region.width, region.height};
}

constexpr Region widened(const Region& region, std::int64_t across, std::int64_t down) {
  return {region.x - across, region.y - down, region.width + 2 * across, region.height + 2 * down};
}

// The smallest region that holds both. An empty one adds nothing.
constexpr Region box_round(const Region& a, const Region& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  const Point first{std::min(a.x, b.x), std::min(a.y, b.y)};
  return {first.x, first.y, std::max(a.right(), b.right()) - first.x, std::max(a.bottom(), b.bottom()) - first.y};
}
Region box_round(std::span<const Region> regions);

// Widens a region to multiples of 64 columns.
constexpr Region to_whole_words(const Region& region) {
  const std::int64_t left = region.x & ~63;
  return {left, region.y, round_up(region.right() - left, 64), region.height};
}

// The same area as shelves, from the top. The regions of a shelf have the same rows, go from left to right, and do not
// touch. A gap of up to `bridged` columns between two is taken in.
std::vector<Region> unite(std::vector<Region> regions, std::int64_t bridged = 0);

// Bands beyond which both runs are all zeros within `region`.
std::vector<Region> bands_of_either(const Run& a, const Run& b, std::size_t field, ElementType type,
                                    const Region& region);

// The part of a band within `region`, which starts on a whole word. It may be empty.
template <class Byte>
BasicBand<Byte> part_of(BasicBand<Byte> band, const Region& region) {
  const Region part = intersect(band.region, region);
  if (!part.empty()) band.data += (part.y - band.region.y) * band.pitch + row_bytes(band.type, part.x - band.region.x);
  band.region = part;
  return band;
}

// Sets a field to zeros, before parts of `room` are written.
void wipe(Run& run, std::size_t field, ElementType type, const Region& room, Context& context);

// Leaves out what lies beyond the field's edges, if it has any.
void write_within(Run& run, std::size_t field, const Band& band);

}  // namespace warpscope
