#pragma once

#include "workloads/stack/io/frame_reader.hpp"

// What the images in a FITS file are: frames, colours, chips, masks, or none of those. This goes by the headers alone.
namespace warpscope::stack {

// A header-data unit (HDU) that holds an image.
struct FitsUnit {
  int number = 1;  // from 1
  int bits = 0;    // BITPIX
  Shape shape;
  Header header;  // an extension's has the cards of an empty primary unit too
};

// A unit whose values are stacked.
struct ScienceUnit {
  const FitsUnit* unit = nullptr;
  std::vector<const FitsUnit*> masks;
  Position position;
};

// Adds a warning to `origin` for an image that is left out and might be wanted. Throws BadInput if no unit is left.
std::vector<ScienceUnit> find_science(const std::vector<FitsUnit>& units, const InputFile& input, Origin& origin);

// The bits of a mask's values that mark a bad pixel.
std::uint64_t bad_bits(const FitsUnit& mask, const FitsUnit& science);

// What the axes of a unit's array are.
struct FitsAxes {
  Shape shape;                 // images, rows, columns and channels
  std::vector<FileAxis> axes;  // over the images
  bool planar = false;         // each channel of an image is stored as a whole plane
  bool keeps_third = false;    // the file's third axis is the only one that the result has beside rows and columns
  bool guessed = false;        // no card says that it is in colour
};
FitsAxes find_axes(const FitsUnit& unit, const InputFile& input);

}  // namespace warpscope::stack
