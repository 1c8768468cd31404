#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace warpscope::ptx {

// Whether a name is next that stands for no constant.
bool at_symbol(const Lexer& lexer);

// Reads a number, or an expression of integers with C's arithmetic and bitwise operators. The result is an integer, an
// f32 or an f64.
Operand read_constant(Lexer& lexer);

// Reads the "+ 8" or "- 8" that may follow a name. Returns 0 if there is none.
std::int64_t read_offset(Lexer& lexer);

// Reads one integer, which must lie in the range. `what` names it for the error: "a line number".
std::int64_t read_count(Lexer& lexer, std::string_view what, std::int64_t least, std::int64_t most);

inline int read_int(Lexer& lexer, std::string_view what, int least = 0, int most = std::numeric_limits<int>::max()) {
  return static_cast<int>(read_count(lexer, what, least, most));
}

}  // namespace warpscope::ptx
