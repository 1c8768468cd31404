#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "gpu/text_compiler.hpp"
#include "user_code/compile/build_folder.hpp"

namespace warpscope::user_code {

// Runs the nvcc that CUDACXX names, or else the one that built this program, or else the one that
// how_to_install_nvcc() gives, or else the one on the PATH. Throws MachineError if there is none.
ToolResult run_nvcc(BuildFolder& folder, const std::vector<std::string>& arguments, const std::stop_token& stop);

// The end of an error message: "install it with: COMMAND".
std::string how_to_install_nvcc();

// Builds a shared library from host code.
gpu::Compiled build_library(const gpu::KernelText& source, int compute_capability, const std::stop_token& stop);

}  // namespace warpscope::user_code
