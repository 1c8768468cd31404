#pragma once

#include <string>
#include <vector>

#include "workloads/stack/arrays.hpp"

// The bytes of small FITS files.
namespace warpscope::test {

using Cards = std::vector<std::pair<std::string, std::string>>;

// A header of these keys and values, and the data, each padded to whole blocks.
std::string fits_unit(const Cards& cards, std::string data = {});

// Units with an image of bytes, whose shape is in C order. A primary unit's shape may be empty.
std::string fits_primary(const stack::Shape& shape, const Numbers& values, const Cards& more = {});
std::string fits_extension(const std::string& name, const stack::Shape& shape, const Numbers& values,
                           const Cards& more = {});

}  // namespace warpscope::test
