#pragma once

#include <cstdint>

// What a module may hold. Together these bound the reader's memory and its recursion.
namespace warpscope::ptx {

constexpr std::int64_t most_text_bytes = std::int64_t{1} << 30;
// Instructions, modifiers, operands, declarations, labels, scopes and source locations, all counted together.
constexpr int most_items = 1 << 24;
// Of scopes, and of the brackets in an operand or an initial value.
constexpr int most_depth = 64;
constexpr std::int64_t most_variable_bytes = std::int64_t{1} << 36;
constexpr int most_registers_in_range = 1'000'000'000;  // the N of %r<N>
constexpr int most_alignment = 1 << 20;
// The initial values of all variables together, without the zeros at their ends.
constexpr std::int64_t most_initial_bytes = std::int64_t{1} << 28;

}  // namespace warpscope::ptx
