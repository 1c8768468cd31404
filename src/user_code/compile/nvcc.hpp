#pragma once

#include <stop_token>

#include "gpu/text_compiler.hpp"

namespace warpscope::user_code {

// Builds a shared library from host code. It uses the nvcc that CUDACXX names, or else the one that built this program,
// or else the one on the PATH. Throws MachineError if there is none.
gpu::Compiled build_library(const gpu::KernelText& source, int compute_capability, const std::stop_token& stop);

}  // namespace warpscope::user_code
