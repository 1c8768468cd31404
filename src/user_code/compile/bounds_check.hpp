#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "gpu/launch_watch.hpp"

// Makes a copy of a user's kernel, by rewriting its PTX, that tests each global memory address before using it. Without
// this, a bad address causes a page fault on the GPU. That names no source line, and some drivers do not recover from
// it, even in other processes.
namespace warpscope::user_code {

// The copy has three symbols in addition to the user's.
//
// A constant of type AllowedRanges, which the host fills in.
constexpr const char* ranges_symbol = "warpscope_ranges";
// A 64-bit variable that holds no_violation, or else a value for describe_violation().
constexpr const char* violation_symbol = "warpscope_violation";
// A kernel that clears the violation and sets a deadline, which is its argument's number of nanoseconds from now. After
// the deadline, each thread exits at its next checked access.
constexpr const char* reset_symbol = "warpscope_reset";

struct AddressRange {
  std::uint64_t first = 0;
  std::uint64_t bytes = 0;
};
using AllowedRanges = std::array<AddressRange, 6>;

constexpr std::uint64_t no_violation = ~std::uint64_t{0};

// Returns the PTX of the bounds-checked copy. `ptx` must have line information. The result is empty if the code calls
// malloc, whose memory may be anywhere, or has too many accesses to compile quickly.
std::string with_bounds_checks(std::string_view ptx);

// For example, "line 12 writes outside its arrays, in thread (0, 1, 0) of block (3, 0, 0)".
std::string describe_violation(std::uint64_t violation, const gpu::LaunchShape& shape);

}  // namespace warpscope::user_code
