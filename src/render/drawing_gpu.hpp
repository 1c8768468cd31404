#pragma once

#include <string>

namespace warpscope::render {

// The GPU that draws the current OpenGL context, as nvidia-smi -L names it: "GPU-" and a UUID. Empty if the driver does
// not say.
std::string drawing_gpu();

}  // namespace warpscope::render
