#pragma once

#include "engine/model/implementation.hpp"

namespace warpscope::user_code {

// The implementation name under which a user's kernel appears in panes, reports and scenes.
constexpr const char* implementation_name = "own";

// A placeholder implementation, with which a scene stores a user's kernel: its two knobs are the kernel's `name` and
// `source`. It refuses every problem, so that opening a scene never runs the code in it. The window moves the text into
// an editor instead.
const Implementation& saved_kernel();

}  // namespace warpscope::user_code
