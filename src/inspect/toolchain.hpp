#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

namespace warpscope::inspect {

// Where the parts that build and run a program lie on this machine.
struct Toolchain {
  std::string identity;                     // differs between compilers that could make different code
  std::vector<std::string> header_folders;  // the toolkit's, the compiler's and the system's
  std::string cudart;                       // NVIDIA's runtime
  std::filesystem::path runtime;            // ours
  std::string addr2line;
  std::string nm;
  std::string objcopy;
};

// Asks nvcc and its host compiler. Throws MachineError if a part is missing.
Toolchain find_toolchain(const std::stop_token& stop = {});

}  // namespace warpscope::inspect
