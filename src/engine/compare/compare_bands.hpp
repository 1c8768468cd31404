#pragma once

#include "engine/data/band.hpp"
#include "engine/data/context.hpp"
#include "engine/data/tally.hpp"
#include "engine/model/run.hpp"

namespace warpscope {

// Counts the elements in which two bands differ. The bands must have the same shape, and be both on the host or both on
// the device. Tally::first is y * width + x, within the band.
Tally compare_bands(const Band& a, const Band& b, const Field& field, Context& context);

}  // namespace warpscope
