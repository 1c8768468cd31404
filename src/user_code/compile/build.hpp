#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "gpu/device.hpp"
#include "user_code/contract/source.hpp"

namespace warpscope::user_code {

struct Binary {
  std::string code;         // a CUBIN, or for host code a shared library
  std::string symbol;       // of the CUBIN's kernel; empty for a library
  std::string checked_ptx;  // the PTX of its bounds-checked copy, if it has one
};

// What a compiler has to say about a line.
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

// Compiles for the probe's GPU, or with none for the oldest that CUDA runs on. Throws MachineError if it is host code
// and there is no nvcc.
Build build(const Contract& contract, const Source& source, const gpu::Probe& probe, const std::stop_token& stop = {});

}  // namespace warpscope::user_code
