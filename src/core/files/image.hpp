#pragma once

#include <filesystem>
#include <vector>

#include "core/colour.hpp"

namespace warpscope {

struct Image {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;  // rows from the top

  Image() = default;
  Image(int image_width, int image_height)
      : width(image_width), height(image_height), pixels(static_cast<std::size_t>(width) * height) {}

  [[nodiscard]] Pixel at(int x, int y) const { return pixels.at(static_cast<std::size_t>(y) * width + x); }
};

void write_png(const Image& image, const std::filesystem::path& path);

}  // namespace warpscope
