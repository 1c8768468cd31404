#pragma once

#include "engine/band.hpp"
#include "engine/context.hpp"
#include "engine/run.hpp"
#include "engine/tally.hpp"

namespace warpscope {

// Counts the elements in which two bands of one shape, on one side, differ. Indices are y * width + x in the band.
Tally compare_bands(const Band& a, const Band& b, const Field& field, Context& context);

}  // namespace warpscope
