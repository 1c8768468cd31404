#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "core/element_type.hpp"
#include "engine/data/band.hpp"

namespace warpscope::program {

struct NamedType {
  std::string_view name;
  ElementType type;
};

// The types that an array can be shown as.
inline constexpr auto element_types = [] {
  using enum ElementType::Kind;
  return std::to_array<NamedType>({{"float", {real, 4}},
                                   {"double", {real, 8}},
                                   {"half", {real, 2}},
                                   {"int8", {integer, 1}},
                                   {"int16", {integer, 2}},
                                   {"int32", {integer, 4}},
                                   {"int64", {integer, 8}},
                                   {"uint8", {unsigned_integer, 1}},
                                   {"uint16", {unsigned_integer, 2}},
                                   {"uint32", {unsigned_integer, 4}},
                                   {"uint64", {unsigned_integer, 8}}});
}();

std::string_view name_of(ElementType type);
// The type of a number, as C++ spells it: "unsigned char", "std::int64_t". For "float4" it is that of a member.
std::optional<ElementType> type_spelled(std::string_view text);

// How an array's bytes are laid out as a picture. An index counts all the elements that it stores, padding included.
struct ArrayLayout {
  ElementType type;
  std::int64_t count = 0;
  std::int64_t pitch = 1;  // in elements, from one row to the next
  std::int64_t width = 1;  // the rest of a row is padding
  bool is_flat = true;     // it has one dimension, and its rows are only folds

  [[nodiscard]] Region bounds() const { return {0, 0, width, divide_up(count, pitch)}; }
  [[nodiscard]] Point point_of(std::int64_t index) const { return {index % pitch, index / pitch}; }
  [[nodiscard]] std::optional<std::int64_t> index_at(Point point) const;

  // Arrays with different padding are compared by these: how many elements are not padding, and the nth of them.
  [[nodiscard]] std::int64_t used_count() const { return count / pitch * width + std::min(count % pitch, width); }
  [[nodiscard]] std::int64_t used_index(std::int64_t nth) const { return nth / width * pitch + nth % width; }

  // "256 × 256 float"
  [[nodiscard]] std::string summary() const;
  // "[77]", or "[77], at x 5 and y 9"
  [[nodiscard]] std::string place_of(std::int64_t index) const;

  friend bool operator==(const ArrayLayout&, const ArrayLayout&) = default;
};

// One dimension, folded into about a square.
ArrayLayout flat_layout(ElementType type, std::int64_t bytes);
// Rows with no padding.
ArrayLayout layout_in_rows(ElementType type, std::int64_t bytes, std::int64_t width);
// Rows that start `pitch_bytes` apart, and use the first `row_bytes` of that.
ArrayLayout pitched_layout(ElementType type, std::int64_t bytes, std::int64_t pitch_bytes, std::int64_t row_bytes);

}  // namespace warpscope::program
