#pragma once

#include <algorithm>
#include <cstdint>

#include "core/host_device.hpp"

namespace warpscope {

// Red, green, blue and alpha bytes in memory order, as OpenGL, ImGui and PNG take them.
using Pixel = std::uint32_t;

// sRGB, each part from 0 to 1.
struct Colour {
  float red = 0;
  float green = 0;
  float blue = 0;
};

HOST_DEVICE constexpr Colour hex_colour(std::uint32_t rgb) {
  return {static_cast<float>(rgb >> 16 & 255) / 255, static_cast<float>(rgb >> 8 & 255) / 255,
          static_cast<float>(rgb & 255) / 255};
}

// Linear interpolation: a `share` of 0 gives `from`, and 1 gives `to`.
HOST_DEVICE constexpr Colour mix(Colour from, Colour to, float share) {
  return {from.red + (to.red - from.red) * share, from.green + (to.green - from.green) * share,
          from.blue + (to.blue - from.blue) * share};
}

HOST_DEVICE constexpr Pixel to_pixel(Colour colour) {
  // Scaling by just under 256 gives every byte an equal share of the range.
  const auto byte = [](float part) { return static_cast<Pixel>(part * 255.999F); };
  return byte(colour.red) | byte(colour.green) << 8 | byte(colour.blue) << 16 | 0xff000000;
}

// A colour map for a dark background. It runs from indigo through teal to pale yellow in even steps of lightness, and
// its low end stays well clear of black.
HOST_DEVICE constexpr Colour aurora(float position) {
  const float scaled = std::clamp(position, 0.0F, 1.0F) * 4;
  if (scaled < 1) return mix(hex_colour(0x4340a0), hex_colour(0x2688c4), scaled);
  if (scaled < 2) return mix(hex_colour(0x2688c4), hex_colour(0x1fb8b0), scaled - 1);
  if (scaled < 3) return mix(hex_colour(0x1fb8b0), hex_colour(0x86dc8c), scaled - 2);
  return mix(hex_colour(0x86dc8c), hex_colour(0xf6f7b2), scaled - 3);
}

}  // namespace warpscope
