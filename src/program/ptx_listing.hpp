#pragma once

#include "program/recording.hpp"

namespace warpscope::program {

// The PTX that came from one source line, with all that was inlined there, under the name of each function that has
// any. Empty if the line made none. It stops after 500 instructions, and says so.
std::string ptx_of_line(const Recording& recording, const std::string& file, int line);

}  // namespace warpscope::program
