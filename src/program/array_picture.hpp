#pragma once

#include "core/files/image.hpp"
#include "engine/data/view.hpp"
#include "program/access_map.hpp"
#include "program/array_values.hpp"

namespace warpscope::program {

enum class Colouring { value, writer, reads, unwritten, difference };

namespace array_colours {
constexpr Pixel outside = to_pixel(hex_colour(0x0d1019));
constexpr Pixel nothing = to_pixel(hex_colour(0x2a3042));  // never written, never read, or not this launch's
constexpr Pixel fault = to_pixel(hex_colour(0xff5566));    // unwritten, different, or not finite
constexpr Pixel close = to_pixel(hex_colour(0x62a8ff));
}  // namespace array_colours

// What a picture is painted from. While the part that its colouring needs is null, it shows the values dimly.
struct PictureData {
  const ArrayValues& values;
  const AccessMap* accesses = nullptr;
  const ArrayDifference* difference = nullptr;
};

// One unit of the view's world is one element. Padding is darker than the rest.
Image paint_array(const PictureData& data, Colouring colouring, const View& view);

}  // namespace warpscope::program
