#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/element_type.hpp"
#include "core/host_device.hpp"
#include "core/integers.hpp"

namespace warpscope {

// Which memory something is in, and so which processor can read it.
enum class Where { host, device };

struct Point {
  std::int64_t x = 0;
  std::int64_t y = 0;
  friend bool operator==(const Point&, const Point&) = default;
};

struct Region {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t width = 0;
  std::int64_t height = 0;

  [[nodiscard]] HOST_DEVICE constexpr std::int64_t right() const { return x + width; }
  [[nodiscard]] HOST_DEVICE constexpr std::int64_t bottom() const { return y + height; }
  [[nodiscard]] HOST_DEVICE constexpr bool empty() const { return width <= 0 || height <= 0; }
  [[nodiscard]] HOST_DEVICE constexpr bool contains(Point point) const {
    return point.x >= x && point.x < right() && point.y >= y && point.y < bottom();
  }
  friend bool operator==(const Region&, const Region&) = default;
};

constexpr Region intersect(const Region& a, const Region& b) {
  const std::int64_t x = std::max(a.x, b.x);
  const std::int64_t y = std::max(a.y, b.y);
  return {x, y, std::min(a.right(), b.right()) - x, std::min(a.bottom(), b.bottom()) - y};
}

constexpr std::int64_t row_bytes(ElementType type, std::int64_t width) {
  return type == ElementType::bit() ? divide_up(width, 64) * 8 : width * type.bytes;
}

// A rectangle of a field, in the one layout that all runs can read and write: rows from the top, `pitch` bytes apart.
// Painting, comparing and saving work on bands, so they need not know how an implementation stores its data.
// It does not own its memory. Its elements are bits, bytes, floats or doubles.
//
// Bits are packed into 64-bit words, lowest bit first. A band of them starts at a multiple of 64 from its field's left
// edge, and the bits past its width hold anything.
template <class Byte>
struct BasicBand {
  Where where = Where::host;
  ElementType type = ElementType::bit();
  Region region;
  Byte* data = nullptr;
  std::int64_t pitch = 0;  // bytes

  // The first element of a row. `y` counts from the band's top, and not from the field's.
  template <class T>
  [[nodiscard]] HOST_DEVICE auto* row(std::int64_t y) const {
    return reinterpret_cast<std::conditional_t<std::is_const_v<Byte>, const T, T>*>(data + y * pitch);
  }

  [[nodiscard]] BasicBand<const Byte> view() const { return {where, type, region, data, pitch}; }
};

using Band = BasicBand<const std::byte>;
using MutableBand = BasicBand<std::byte>;

constexpr std::int64_t band_limit_bytes = 32 << 20;

// Cuts a region into bands of at most `limit_bytes`, in reading order. Rows stay whole unless one alone is too long.
std::vector<Region> cut_into_bands(const Region& region, ElementType type, std::int64_t limit_bytes = band_limit_bytes);

}  // namespace warpscope
