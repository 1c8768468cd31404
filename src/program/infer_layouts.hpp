#pragma once

#include <stop_token>

#include "program/recording.hpp"

namespace warpscope::program {

// Gives each array of a recording its layout.
//
// The type is the first that is told by a kernel's signature, the array's declaration, or the size of the accesses and
// the look of the values. The rows are told by the pitch, the accesses of a two-dimensional launch, two of its
// arguments, or another array of the same length. Otherwise the array is flat.
void infer_layouts(Recording& recording, const std::stop_token& stop);

}  // namespace warpscope::program
