#pragma once

#include <cstddef>
#include <cstdint>

#include "core/files/image.hpp"
#include "engine/data/band.hpp"

namespace warpscope {

// A line over a picture, as OpenGL reads it. One with no length is not drawn.
struct Line {
  static constexpr float reach = 1.25F;  // the distance from the line at which its colour has faded out, in pixels
  static constexpr float hidden_opacity = 0.25F;  // where its depth puts it behind what the picture shows

  struct End {
    float x = 0;  // in pixels
    float y = 0;
    float depth = 0;
    Pixel colour = 0;
  };
  End from;
  End to;
};

// Where a picture goes: one block of memory with its pixels, in rows from the top. If it has lines, a depth for each
// pixel follows, and then the lines.
struct Canvas {
  Where where = Where::host;
  std::byte* memory = nullptr;
  int width = 0;
  int height = 0;
  int line_count = 0;

  [[nodiscard]] HOST_DEVICE std::int64_t depths_offset() const { return std::int64_t{4} * width * height; }
  [[nodiscard]] HOST_DEVICE std::int64_t lines_offset() const { return 2 * depths_offset(); }
  [[nodiscard]] std::int64_t bytes() const {
    return line_count == 0 ? depths_offset() : lines_offset() + line_count * std::int64_t{sizeof(Line)};
  }

  [[nodiscard]] HOST_DEVICE Pixel* pixels() const { return reinterpret_cast<Pixel*>(memory); }
  [[nodiscard]] HOST_DEVICE float* depths() const { return reinterpret_cast<float*>(memory + depths_offset()); }
  [[nodiscard]] HOST_DEVICE Line* lines() const { return reinterpret_cast<Line*>(memory + lines_offset()); }
};

// The picture of a canvas on the host, with its lines drawn in as OpenGL would draw them.
Image flatten(const Canvas& canvas);

}  // namespace warpscope
