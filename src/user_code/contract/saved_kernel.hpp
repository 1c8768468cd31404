#pragma once

#include "engine/model/implementation.hpp"

namespace warpscope::user_code {

// What panes, reports and scenes call a user's kernel.
constexpr const char* implementation_name = "own";

// How a scene holds a user's kernel: as an implementation whose knobs are the kernel's `name` and `source`. It refuses
// every problem, so that opening a scene never runs its code. The window moves the text into an editor instead.
const Implementation& saved_kernel();

}  // namespace warpscope::user_code
