#pragma once

#include "simulator/arithmetic/kernel_writer.hpp"

namespace warpscope::test::kernels {

// Whether two results of an approximate form differ by no more than the error that PTX allows a card, and the
// simulator's own rounding. All three values are the bits of registers.
bool is_within_stated_error(const Form& form, std::uint64_t first_operand, std::uint64_t card, std::uint64_t simulated);

}  // namespace warpscope::test::kernels
