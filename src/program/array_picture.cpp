#include "program/array_picture.hpp"

#include <cmath>

namespace warpscope::program {
namespace {

Pixel darker(Pixel pixel) { return (pixel >> 2 & 0x3f3f3f) + 0xff120c0a; }

// Steps of the golden angle round the hues keep neighbours apart, in any shape of grid.
Pixel block_colour(std::uint32_t block) {
  const double turn = 2.399963229728653 * block;
  const auto part = [&](double phase) { return static_cast<float>(0.62 + 0.3 * std::cos(turn - phase)); };
  return to_pixel(mix({part(0), part(2.094), part(4.189)}, {}, 0.14F * static_cast<float>(block % 3)));
}

Pixel value_colour(const ArrayValues& values, std::int64_t index) {
  if (!values.is_written(index)) return array_colours::nothing;
  const double value = values.at(index);
  if (!std::isfinite(value)) return array_colours::fault;
  // Halves, so that the widest range of doubles does not overflow.
  const double range = values.most / 2 - values.least / 2;
  return to_pixel(
      aurora(range > 0 ? static_cast<float>(std::clamp((value / 2 - values.least / 2) / range, 0.0, 1.0)) : 0));
}

Pixel element_colour(const PictureData& data, Colouring colouring, std::int64_t index) {
  if (colouring == Colouring::value) return value_colour(data.values, index);
  if (colouring == Colouring::unwritten && !data.values.is_written(index)) return array_colours::fault;
  if (colouring == Colouring::difference && data.difference != nullptr && data.difference->is_comparable) {
    const ArrayDifference::Mark mark = data.difference->marks[index];
    if (mark == ArrayDifference::Mark::different) return array_colours::fault;
    if (mark == ArrayDifference::Mark::close) return array_colours::close;
  }
  if (data.accesses != nullptr && (colouring == Colouring::writer || colouring == Colouring::reads)) {
    const AccessMap::Entry& entry = data.accesses->entries[index];
    if (colouring == Colouring::writer) return entry.is_written ? block_colour(entry.block) : array_colours::nothing;
    if (entry.reads == 0) return array_colours::nothing;
    return to_pixel(
        aurora(static_cast<float>(entry.reads - 1) / static_cast<float>(std::max(data.accesses->most_reads - 1, 1U))));
  }
  return darker(value_colour(data.values, index));
}

// Makes elements show that are smaller than a pixel or two.
void mark_elements(Image& image, std::span<const std::int64_t> indices, const ArrayLayout& layout, const View& view) {
  if (view.scale >= 3) return;
  for (const std::int64_t index : indices) {
    const auto [x, y] = layout.point_of(index);
    const glm::dvec2 centre = view.to_pixel(glm::dvec2(x, y) + 0.5);
    const Region square =
        intersect({static_cast<std::int64_t>(centre.x) - 1, static_cast<std::int64_t>(centre.y) - 1, 3, 3},
                  {0, 0, image.width, image.height});
    for (std::int64_t row = square.y; !square.empty() && row < square.bottom(); ++row)
      std::fill_n(&image.pixels[row * image.width + square.x], square.width, array_colours::fault);
  }
}

}  // namespace

Image paint_array(const PictureData& data, Colouring colouring, const View& view) {
  const ArrayLayout& layout = data.values.layout;
  Image image(view.size.x, view.size.y);
  Pixel* pixel = image.pixels.data();
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x, ++pixel) {
      const glm::dvec2 world = view.to_world({x + 0.5, y + 0.5});
      const Point point{static_cast<std::int64_t>(std::floor(world.x)), static_cast<std::int64_t>(std::floor(world.y))};
      const std::optional<std::int64_t> index = layout.index_at(point);
      if (!index) {
        *pixel = array_colours::outside;
      } else if (point.x < layout.width) {
        *pixel = element_colour(data, colouring, *index);
      } else {
        *pixel = darker(element_colour(data, colouring == Colouring::unwritten ? Colouring::value : colouring, *index));
      }
    }
  }
  if (colouring == Colouring::unwritten) mark_elements(image, data.values.unwritten, layout, view);
  if (colouring == Colouring::difference && data.difference != nullptr)
    mark_elements(image, data.difference->different, layout, view);
  return image;
}

}  // namespace warpscope::program
