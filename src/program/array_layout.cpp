#include "program/array_layout.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <regex>

#include "core/text.hpp"

namespace warpscope::program {

std::string_view name_of(ElementType type) { return std::ranges::find(element_types, type, &NamedType::type)->name; }

std::optional<ElementType> type_spelled(std::string_view text) {
  static const std::regex noise(R"(\b(const|volatile|signed|std::)|\s|^__|_t\b)");
  static const std::regex vector_type(R"((u?(?:char|short|int|long|longlong)|float|double|half)[1-4])");
  std::string name = std::regex_replace(std::string(trim(text)), noise, "");
  if (name.starts_with("unsigned")) name.replace(0, std::string_view("unsigned").size(), "u");
  if (std::smatch match; std::regex_match(name, match, vector_type)) name = match.str(1);

  // clang-format off
  constexpr auto synonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
      {" char ", "int8"}, {" uchar bool ", "uint8"}, {" short shortint ", "int16"}, {" ushort ushortint ", "uint16"},
      {" int ", "int32"}, {" u uint ", "uint32"}, {" long longint longlong longlongint ", "int64"},
      {" ulong ulongint ulonglong ulonglongint size ", "uint64"}});
  // clang-format on
  for (const auto& [spellings, ours] : synonyms) {
    if (is_listed(spellings, name)) name = ours;
  }
  const auto* const found = std::ranges::find(element_types, name, &NamedType::name);
  return found == element_types.end() ? std::nullopt : std::optional(found->type);
}

std::optional<std::int64_t> ArrayLayout::index_at(Point point) const {
  if (point.x < 0 || point.x >= pitch || point.y < 0 || point.y > count / pitch) return std::nullopt;
  const std::int64_t index = point.y * pitch + point.x;
  return index < count ? std::optional(index) : std::nullopt;
}

std::string ArrayLayout::summary() const {
  if (is_flat) return fmt::format("{} {}", format_count(count), name_of(type));
  return fmt::format("{} × {} {}", format_count(width), format_count(bounds().height), name_of(type));
}

std::string ArrayLayout::place_of(std::int64_t index) const {
  if (is_flat) return fmt::format("[{}]", index);
  const auto [x, y] = point_of(index);
  return fmt::format("[{}], at x {} and y {}{}", index, x, y, x >= width ? ", in the padding" : "");
}

ArrayLayout flat_layout(ElementType type, std::int64_t bytes) {
  const std::int64_t count = bytes / type.bytes;
  const std::int64_t root = std::llround(std::sqrt(static_cast<double>(count)));
  // A square may well be a picture. Otherwise a power of two keeps warps and blocks in line.
  const auto width = root * root == count ? root : static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(root));
  ArrayLayout layout = layout_in_rows(type, bytes, width);
  layout.is_flat = true;
  return layout;
}

ArrayLayout layout_in_rows(ElementType type, std::int64_t bytes, std::int64_t width) {
  const std::int64_t count = bytes / type.bytes;
  width = std::max<std::int64_t>(std::min(width, count), 1);
  return {type, count, width, width, false};
}

ArrayLayout pitched_layout(ElementType type, std::int64_t bytes, std::int64_t pitch_bytes, std::int64_t row_bytes) {
  ArrayLayout layout = layout_in_rows(type, bytes, pitch_bytes / type.bytes);
  layout.width = std::clamp<std::int64_t>(row_bytes / type.bytes, 1, layout.pitch);
  return layout;
}

}  // namespace warpscope::program
