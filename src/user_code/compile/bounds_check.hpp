#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "gpu/launch_watch.hpp"

// A copy of a user's kernel that tests each address in global memory before it uses it. The card's own test is a page
// fault, which names no line, and which some drivers do not recover from even in other processes.
namespace warpscope::user_code {

// The copy has these three beside the user's own.
constexpr const char* ranges_symbol = "warpscope_ranges";  // AllowedRanges, which the host fills in
constexpr const char* violation_symbol =
    "warpscope_violation";  // a word for describe_violation(), or else no_violation
// A kernel that forgets any violation. From as many nanoseconds later as its argument says, threads give up.
constexpr const char* reset_symbol = "warpscope_reset";

struct AddressRange {
  std::uint64_t first = 0;
  std::uint64_t bytes = 0;
};
using AllowedRanges = std::array<AddressRange, 6>;

constexpr std::uint64_t no_violation = ~std::uint64_t{0};

// `ptx` must have line information. Empty if it calls malloc, whose memory may be anywhere, or is too long.
std::string with_bounds_checks(std::string_view ptx);

// "line 12 writes outside its arrays, in thread (0, 1, 0) of block (3, 0, 0)"
std::string describe_violation(std::uint64_t violation, const gpu::LaunchShape& shape);

}  // namespace warpscope::user_code
