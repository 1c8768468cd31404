#pragma once

#include <string>

#include "core/files/embedded.hpp"

namespace warpscope::gpu {

// One instance of a kernel template in an embedded source file.
struct KernelSource {
  EmbeddedFiles files;
  // A path from the project's root. The file may include others of `files`, but no standard header.
  std::string file;
  std::string instance;  // such as "warpscope::life::step<8, true>"
};

// A kernel's machine code, its mangled name in that code, and the PTX that the code was made from.
struct Cubin {
  std::string code;
  std::string symbol;
  std::string ptx;
};

// Compiles with NVRTC, which needs no GPU. Throws MachineError with the compiler's log.
Cubin compile(const KernelSource& source, int compute_capability);

}  // namespace warpscope::gpu
