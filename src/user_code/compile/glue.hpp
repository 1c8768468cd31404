#pragma once

#include <map>
#include <string>

#include "user_code/contract/contract.hpp"

// The glue is code that is appended to a user's text, so that the worker can call the kernel without knowing its
// signature.
namespace warpscope::user_code {

// The file names under which a compiler's log reports the user's text and the parts of the glue. The #line
// directives put a slash before a name, which stops the compiler from adding the working folder to it.
constexpr const char* user_part = "your-kernel.cu";
constexpr const char* tools_part = "warpscope-tools";
// In these two, line 1 names the user's function, each next line is for one of its parameters, and the line after those
// is for their number. So the line of an error says what is wrong with the signature.
constexpr const char* signature_part = "warpscope-signature";
constexpr const char* configure_part = "warpscope-configure";

// The parameters of the user's configure(), as C++ declares them.
std::string configure_parameters(const Contract& contract);

// The glue for device code. It checks the kernel's signature, and adds the kernel `warpscope_configure`, which calls
// the user's configure(). That kernel takes the same arguments as the user's, and then a pointer to seven numbers that
// it fills in: the grid, the block and the bytes of shared memory.
std::string device_glue(const Contract& contract);

// The glue for host code. It adds the function `warpscope_call`, which takes the arguments as words and a callback that
// is told of each launch. That function calls the user's host function, and returns CUDA's last error.
std::string host_glue(const Contract& contract);

// The embedded source files that the glue includes.
EmbeddedFiles embedded_glue();

// NVRTC has no standard headers. These substitutes, listed by name, cover the ones that kernels commonly include.
std::map<std::string, std::string> stand_in_headers();

}  // namespace warpscope::user_code
