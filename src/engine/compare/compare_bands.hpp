#pragma once

#include "engine/data/band.hpp"
#include "engine/data/context.hpp"
#include "engine/data/tally.hpp"
#include "engine/model/run.hpp"

namespace warpscope {

// Counts the elements in which two bands of one shape, on one side, differ. Indices are y * width + x in the band.
Tally compare_bands(const Band& a, const Band& b, const Field& field, Context& context);

}  // namespace warpscope
