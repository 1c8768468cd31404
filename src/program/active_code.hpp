#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpscope::program {

// The text with spaces in place of its comments, its strings, the branches of #if that are not taken, and each
// directive but a #define of one line. All that is left keeps its place. `definitions` are NAME or NAME=VALUE.
//
// It reads no header, so where it cannot judge a condition it keeps every branch.
std::string active_code(std::string_view text, const std::vector<std::string>& definitions);

}  // namespace warpscope::program
