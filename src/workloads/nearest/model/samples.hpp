#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/host_device.hpp"

namespace warpscope::nearest {

// A position in the user's units.
struct Sample {
  double x = 0;
  double y = 0;
  friend bool operator==(const Sample&, const Sample&) = default;
};

// In the order of acquisition.
using Samples = std::vector<Sample>;

// With this limit, a float holds every sample's number exactly.
constexpr std::int64_t most_samples = 1 << 24;

// The rectangle that the grid covers.
struct Extent {
  Sample low;
  Sample high;

  [[nodiscard]] HOST_DEVICE double width() const { return high.x - low.x; }
  [[nodiscard]] HOST_DEVICE double height() const { return high.y - low.y; }
  [[nodiscard]] double longer_side() const { return std::max(width(), height()); }
  [[nodiscard]] Sample centre() const { return {low.x + width() / 2, low.y + height() / 2}; }

  void include(Sample sample) {
    low = {std::min(low.x, sample.x), std::min(low.y, sample.y)};
    high = {std::max(high.x, sample.x), std::max(high.y, sample.y)};
  }
  friend bool operator==(const Extent&, const Extent&) = default;
};

// The smallest extent that holds the samples, of which there must be at least one.
inline Extent box_round(std::span<const Sample> samples) {
  Extent box{samples.front(), samples.front()};
  for (const Sample& sample : samples) box.include(sample);
  return box;
}

// The pixels of the extent, in the user's units and at full precision.
struct GridGeometry {
  Extent extent;
  int width = 0;
  int height = 0;

  [[nodiscard]] HOST_DEVICE std::int64_t pixels() const { return std::int64_t{width} * height; }

  // `column` and `row` are measured from the extent's edge, so a pixel's grid point is at its column and row plus 0.5.
  [[nodiscard]] HOST_DEVICE Sample position(double column, double row) const {
    return {extent.low.x + column * extent.width() / width, extent.low.y + row * extent.height() / height};
  }
  [[nodiscard]] HOST_DEVICE Sample grid_point(std::int64_t pixel) const {
    const int row = static_cast<int>(pixel) / width;
    return position(static_cast<int>(pixel) % width + 0.5, row + 0.5);
  }
  [[nodiscard]] double column_of(double x) const { return (x - extent.low.x) * width / extent.width(); }
  [[nodiscard]] double row_of(double y) const { return (y - extent.low.y) * height / extent.height(); }
};

// Whether the point is in the disc of this radius round the origin. An infinite radius stands for no disc.
HOST_DEVICE inline bool in_disc(Sample point, double radius) {
  return point.x * point.x + point.y * point.y <= radius * radius;
}

}  // namespace warpscope::nearest
