#pragma once

#include <cstdint>
#include <vector>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"
#include "ptx/names.hpp"

namespace warpscope::ptx {

// An array's lengths, the outermost first. That one is 0 if it is not stated. A scalar has none.
using Shape = std::vector<std::int64_t>;

// Reads what follows the "=" into the variable's `initial` and `relocations`, and gives an array of no stated length
// its size. It throws if `initial` would take more than `room` bytes.
void read_initial_value(Lexer& lexer, Names& names, const Shape& shape, std::int64_t room, Variable& variable);

}  // namespace warpscope::ptx
