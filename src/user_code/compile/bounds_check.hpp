#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "gpu/launch_watch.hpp"

// A copy of a user's kernel that tests each address in global memory before it uses it. The card's own test is a page
// fault, which names no line, and which some drivers do not recover from even in other processes.
namespace warpscope::own {

// The copy has these three beside the user's own.
constexpr const char* fence_ranges = "warpscope_ranges";  // FenceRanges, which the host fills in
constexpr const char* fence_stray = "warpscope_stray";    // a word for describe_stray(), or else no_stray
// A kernel that forgets any stray. From as many nanoseconds later as its argument says, threads give up.
constexpr const char* fence_arm = "warpscope_arm";

struct FenceRange {
  std::uint64_t first = 0;
  std::uint64_t bytes = 0;
};
using FenceRanges = std::array<FenceRange, 6>;

constexpr std::uint64_t no_stray = ~std::uint64_t{0};

// `ptx` must have line information. Empty if it calls malloc, whose memory may be anywhere, or is too long.
std::string fenced(std::string_view ptx);

// "line 12 writes outside its arrays, in thread (0, 1, 0) of block (3, 0, 0)"
std::string describe_stray(std::uint64_t stray, const gpu::LaunchShape& shape);

}  // namespace warpscope::own
