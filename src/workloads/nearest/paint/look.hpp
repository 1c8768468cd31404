#pragma once

#include <cmath>
#include <vector>

#include "core/colour.hpp"
#include "core/parameter.hpp"

namespace warpscope::nearest {

// All that View::look holds.
const std::vector<Parameter>& look_parameters();

// `share` is of the largest gap. The root gives the short distances, which most pixels have, more of the colours.
HOST_DEVICE inline Colour distance_colour(float share) {
  const float position = sqrtf(share);
  return mix(hex_colour(0x14122e), aurora(1.2F * position - 0.2F), std::min(position * 5, 1.0F));
}

// `share` is of the way through the acquisition.
HOST_DEVICE inline Colour order_colour(float share) { return aurora(0.9F * share); }

constexpr std::uint32_t gap_rgb = 0xd68cff;
constexpr std::uint32_t newest_rgb = 0xffa23e;  // of the latest batch, and of the chosen sample

}  // namespace warpscope::nearest
