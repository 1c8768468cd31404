#include "workloads/stack/io/frame_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace warpscope::stack {

std::string Frames::describe() const {
  return fmt::format("{}×{} {}{}", columns, rows, name_of(type),
                     channels == 1 ? "" : fmt::format(" with {} channels", channels));
}

ImageOrder::ImageOrder(std::vector<FileAxis> axes) : axes_(std::move(axes)) {
  std::erase_if(axes_, [](const FileAxis& axis) { return axis.length == 1; });
  if (std::ranges::count(axes_, FileAxis::Role::slice, &FileAxis::role) > 0) return;
  for (FileAxis& axis : axes_) {
    if (axis.role == FileAxis::Role::time) axis.role = FileAxis::Role::slice;
  }
}

Index ImageOrder::count() const {
  constexpr Index most = Index{1} << 62;
  Index images = 1;
  for (const FileAxis& axis : axes_) images = images > most / axis.length ? most : images * axis.length;
  return images;
}

Series ImageOrder::place_of(Index image, Index position) const {
  Series place{.position = position};
  Series units{.time = 1, .channel = 1, .first_slice = 1};  // for when two axes have the same role
  for (const auto& [role, length] : axes_ | std::views::reverse) {
    Index Series::* coordinate = role == FileAxis::Role::time ? &Series::time : &Series::channel;
    if (role == FileAxis::Role::slice) coordinate = &Series::first_slice;
    place.*coordinate += image % length * units.*coordinate;
    units.*coordinate *= length;
    image /= length;
  }
  return place;
}

void ImageOrder::append_to(std::vector<Series>& series, Index position) const {
  const Index length = !axes_.empty() && axes_.back().role == FileAxis::Role::slice ? axes_.back().length : 1;
  for (Index image = 0; image < count(); image += length) series.emplace_back(place_of(image, position)).count = length;
}

BadInput InputFile::error(std::string_view cause) const {
  return BadInput{fmt::format("{}: {}", path.string(), cause)};
}

BadInput InputFile::cut_off(std::string_view detail) const {
  return error(fmt::format("the file is cut off or damaged ({}); copy or save it again", detail));
}

void InputFile::check_stop() const {
  if (stop.stop_requested()) throw error("reading was cancelled");
}

Frames InputFile::frames_of(ElementType type, const Shape& shape) const {
  const auto refusal = [&](std::string_view advice) {
    return error(fmt::format("the array's shape is ({}); {}", to_text(shape), advice));
  };
  if (shape.size() < 2 || shape.size() > 4 || (shape.size() == 4 && shape[3] > most_channels)) {
    throw refusal(
        fmt::format("give rows×columns, frames×rows×columns, or those with up to {} channels last", most_channels));
  }
  double bytes = type.bytes;
  for (const Index length : shape) bytes *= static_cast<double>(length);
  if (std::ranges::min(shape) <= 0) throw refusal("give one that is not empty");
  if (bytes > 0x1p46 || std::ranges::max(shape) > longest_axis) throw refusal("that is too large for a stack");
  if (shape.size() == 2) return {type, 1, shape[0], shape[1]};
  if (shape.size() == 3 && is_colour(shape[2]) && is_one_frame()) return {type, 1, shape[0], shape[1], shape[2]};
  return {type, shape[0], shape[1], shape[2], shape.size() == 4 ? shape[3] : 1};
}

}  // namespace warpscope::stack
