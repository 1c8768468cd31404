#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/compiler.hpp"

namespace warpscope::gpu {

// A source that is not one of ours, and may well have errors.
struct KernelText {
  std::string file;  // as the log names it
  std::string text;
  std::map<std::string, std::string> headers;
  std::vector<std::string> options;
  std::string kernel;  // whose symbol is wanted; may be empty
};

struct Compiled {
  Cubin cubin;  // with no code if there were errors
  std::string log;
  std::string ptx;  // from which NVRTC made the code
};

// Compiles with NVRTC, which needs no GPU. It is defined in compiler.cpp.
Compiled compile_text(const KernelText& source, int compute_capability);

}  // namespace warpscope::gpu
