#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "gpu/device.hpp"
#include "user_code/contract/source.hpp"

namespace warpscope::user_code {

struct Binary {
  std::string code;         // a CUBIN, or for host code a shared library
  std::string symbol;       // the kernel's name in the CUBIN; empty for a library
  std::string checked_ptx;  // the PTX of the bounds-checked copy; empty if there is none
};

// A compiler's error or warning, about a line of the user's text.
struct Message {
  int line = 0;
  bool error = true;
  std::string text;

  // "step.cu:12: error: expected a ";""
  [[nodiscard]] std::string spell_out(const std::string& file) const;
};

struct Build {
  Binary binary;
  std::vector<Message> messages;  // errors first

  [[nodiscard]] bool failed() const { return binary.code.empty(); }
};

// Compiles a user's kernel for the probe's GPU, or, if there is no GPU, for the oldest that CUDA supports. Device code
// goes to NVRTC, and host code to nvcc. Throws MachineError if nvcc is needed and missing.
Build build(const Contract& contract, const Source& source, const gpu::Probe& probe, const std::stop_token& stop = {});

}  // namespace warpscope::user_code
