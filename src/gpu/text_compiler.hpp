#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/compiler.hpp"

namespace warpscope::gpu {

// CUDA source text for NVRTC. It may be a user's, and so may well have errors.
struct KernelText {
  std::string file;  // the file's name in the compiler's log
  std::string text;
  std::map<std::string, std::string> headers;  // the text of each file that it may include, by name
  std::vector<std::string> options;
  std::string kernel;  // the kernel whose mangled name is wanted; may be empty
};

struct Compiled {
  Cubin cubin;  // its code is empty if there were errors
  std::string log;
  std::string ptx;  // the PTX from which NVRTC made the cubin
};

// Compiles with NVRTC, which needs no GPU. Errors in the source are returned in the log, and not thrown. The definition
// is in compiler.cpp.
Compiled compile_text(const KernelText& source, int compute_capability);

}  // namespace warpscope::gpu
