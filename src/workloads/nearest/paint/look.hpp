#pragma once

#include <cmath>
#include <vector>

#include "core/colour.hpp"
#include "core/parameter.hpp"

namespace warpscope::nearest {

// The settings in View::look.
const std::vector<Parameter>& look_parameters();

// `share` is a distance divided by the largest gap. The square root gives more of the colours to the short distances,
// which most pixels have.
HOST_DEVICE inline Colour distance_colour(float share) {
  const float position = sqrtf(share);
  return mix(hex_colour(0x14122e), aurora(1.2F * position - 0.2F), std::min(position * 5, 1.0F));
}

// `share` is a sample's number divided by the count of all samples.
HOST_DEVICE inline Colour order_colour(float share) { return aurora(0.9F * share); }

constexpr std::uint32_t gap_rgb = 0xd68cff;
constexpr std::uint32_t newest_rgb = 0xffa23e;  // of the latest batch, and of the chosen sample

}  // namespace warpscope::nearest
