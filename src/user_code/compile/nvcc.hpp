#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/text_compiler.hpp"
#include "user_code/compile/build_folder.hpp"

namespace warpscope::user_code {

// The oldest that CUDA 13 compiles for, and that of the card which the simulator stands for.
constexpr int oldest_capability = 75;

// Runs the nvcc that CUDACXX names, or else the one that built this program, or else the one that
// how_to_install_nvcc() gives, or else the one on the PATH. Throws MachineError if there is none.
ToolResult run_nvcc(BuildFolder& folder, const std::vector<std::string>& arguments, const std::stop_token& stop);

// The end of an error message: "install it with: COMMAND".
std::string how_to_install_nvcc();

// The path of NVIDIA's runtime library in nvcc's toolkit. The first takes what nvcc printed with --verbose.
std::string cudart_in_log(std::string_view log);
std::string find_cudart(const std::stop_token& stop);

// The path of the simulator's CUDA runtime. Throws MachineError if it is not there.
std::filesystem::path find_simulated_runtime();

// These three look for headers in `beside`, which may be empty, and then in the working folder.
//
// Compiles the device code alone, as gpu::compile_text() does.
gpu::Compiled build_cubin(const gpu::KernelText& source, const std::filesystem::path& beside, int compute_capability,
                          const std::stop_token& stop);
// Builds a shared library from host code, with NVIDIA's runtime in it.
gpu::Compiled build_library(const gpu::KernelText& source, const std::filesystem::path& beside, int compute_capability,
                            const std::stop_token& stop);
// The same with plain PTX and no runtime. It is to be loaded after the simulator's.
gpu::Compiled build_simulated_library(const gpu::KernelText& source, const std::filesystem::path& beside,
                                      const std::stop_token& stop);

}  // namespace warpscope::user_code
