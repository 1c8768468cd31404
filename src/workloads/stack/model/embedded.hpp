#pragma once

#include "core/files/embedded.hpp"

namespace warpscope::stack {

// The workload's assets, and the sources that the window shows and NVRTC compiles.
EmbeddedFiles embedded_files();

}  // namespace warpscope::stack
