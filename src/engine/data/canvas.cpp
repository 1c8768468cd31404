#include "engine/data/canvas.hpp"

#include <algorithm>
#include <cmath>

namespace warpscope {
namespace {

Colour colour_of(Pixel pixel) { return hex_colour((pixel & 255) << 16 | (pixel & 0xff00) | (pixel >> 16 & 255)); }
float opacity_of(Pixel pixel) { return static_cast<float>(pixel >> 24) / 255; }

// Walks along the line's longer axis, and blends the few pixels across it.
void draw(const Line& line, const Canvas& canvas, Image& image) {
  const bool steep = std::abs(line.to.y - line.from.y) > std::abs(line.to.x - line.from.x);
  const auto along = [steep](const Line::End& end) { return steep ? end.y : end.x; };
  const auto across = [steep](const Line::End& end) { return steep ? end.x : end.y; };
  const float run = along(line.to) - along(line.from);
  if (run == 0) return;
  const float slant = std::abs(run) / std::hypot(run, across(line.to) - across(line.from));
  const auto limit = static_cast<float>(steep ? image.height : image.width);
  const auto first = std::lround(std::clamp(std::min(along(line.from), along(line.to)), 0.0F, limit));
  const auto end = std::lround(std::clamp(std::max(along(line.from), along(line.to)), 0.0F, limit));

  for (auto i = first; i < end; ++i) {
    const float share = (static_cast<float>(i) + 0.5F - along(line.from)) / run;
    const float middle = std::lerp(across(line.from), across(line.to), share);
    const float depth = std::lerp(line.from.depth, line.to.depth, share);
    const Colour colour = mix(colour_of(line.from.colour), colour_of(line.to.colour), share);
    const float opacity = std::lerp(opacity_of(line.from.colour), opacity_of(line.to.colour), share);
    const auto last = std::min<long>(std::lround(middle) + 2, (steep ? image.width : image.height) - 1);
    for (auto j = std::max(std::lround(middle) - 2, 0L); j <= last; ++j) {
      const auto index = steep ? i * image.width + j : j * image.width + i;
      const float cover = std::max(1 - std::abs(static_cast<float>(j) + 0.5F - middle) * slant / Line::reach, 0.0F);
      const float seen = depth > canvas.depths()[index] ? Line::hidden_opacity : 1;
      image.pixels[index] = to_pixel(mix(colour_of(image.pixels[index]), colour, opacity * cover * seen));
    }
  }
}

}  // namespace

Image flatten(const Canvas& canvas) {
  Image image(canvas.width, canvas.height);
  std::copy_n(canvas.pixels(), image.pixels.size(), image.pixels.begin());
  for (int i = 0; i < canvas.line_count; ++i) draw(canvas.lines()[i], canvas, image);
  return image;
}

}  // namespace warpscope
