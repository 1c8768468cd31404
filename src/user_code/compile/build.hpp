#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "gpu/device.hpp"
#include "simulator/messages/messages.hpp"
#include "user_code/contract/source.hpp"

namespace warpscope::user_code {

// A user's compiled code, for a card or for the simulator.
struct Binary {
  std::string code;         // a CUBIN for a card, or PTX for the simulator. For host code, a shared library
  std::string symbol;       // the kernel's mangled name; empty for a library
  std::string checked_ptx;  // the PTX of the bounds-checked copy; empty if there is none
  std::string ptx;          // for counting and replaying its launches
  // The last two are for the simulator.
  simulator::Settings settings;
  std::vector<std::string> parameter_names;  // by which findings name the arrays; empty for a library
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
  Binary binary;                  // for the card. Host code has none if there is no card
  Binary simulated;               // host code has none if it compiles only for a later card than the simulator's
  std::vector<Message> messages;  // errors first
  std::string source;             // the text that was compiled

  [[nodiscard]] bool failed() const { return binary.code.empty() && simulated.code.empty(); }
};

// Compiles a user's kernel for the simulator, and for the probe's GPU if there is one. nvcc compiles what NVRTC cannot,
// such as host code. Throws MachineError if nvcc is needed and missing.
Build build(const Contract& contract, const Source& source, const gpu::Probe& probe, const std::stop_token& stop = {});

}  // namespace warpscope::user_code
