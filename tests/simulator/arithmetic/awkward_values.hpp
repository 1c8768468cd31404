#pragma once

#include <cstdint>
#include <vector>

#include "ptx/type.hpp"

namespace warpscope::test::kernels {

constexpr int column_length = 4096;

// The input of every generated kernel. For each type it has four columns, with a value in the low bits of each word.
// The first two begin with every pair of the type's zeros, infinities, NaNs, extremes and halfway cases. The rest are
// random, with a liking for such values.
const std::vector<std::uint64_t>& awkward_values();

// Where a column starts, in words.
int column_start(ptx::Type type, int column);

}  // namespace warpscope::test::kernels
