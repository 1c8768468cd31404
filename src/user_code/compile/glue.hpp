#pragma once

#include <map>
#include <string>

#include "user_code/contract/contract.hpp"

// The code that is compiled after a user's text, so that the worker can call it without knowing its signature.
namespace warpscope::user_code {

// What a compiler's log calls the three parts, after a slash that keeps the working folder out of their names.
constexpr const char* user_part = "your-kernel.cu";
constexpr const char* signature_part = "warpscope-signature";
constexpr const char* configure_part = "warpscope-configure";

// Checks the kernel's signature, and adds the kernel `warpscope_configure`. That takes the same arguments and then
// room for seven numbers: the grid, the block and the shared bytes.
std::string device_glue(const Contract& contract);

// Adds `warpscope_call`, which takes the words and a function to tell of each launch, and returns CUDA's last error.
std::string host_glue(const Contract& contract);

// The files of ours that go into the glue.
EmbeddedFiles embedded_glue();

// NVRTC has no standard headers. These stand in for those that kernels commonly include.
std::map<std::string, std::string> stand_in_headers();

}  // namespace warpscope::user_code
