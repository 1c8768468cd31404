#pragma once

#include <optional>
#include <string>

#include "user_code/contract/contract.hpp"
#include "user_code/contract/launcher.hpp"

// The evidence: what a kernel did to one case.
namespace warpscope::user_code {

// Some elements of one output.
struct ElementSet {
  std::string array;
  std::int64_t count = 0;
  std::int64_t of = 0;  // all that the array has
  Region box;           // round them, with the planes on top of each other
};

struct WrongElement {
  std::string array;
  std::vector<std::int64_t> at;  // x, and y and z if the array has them
  std::int64_t index = 0;        // in reading order
  std::string found;
  std::string expected;

  [[nodiscard]] std::string place() const;  // "out (3, 7)", "hit[12]"
};

// A write into a guard band.
struct Overrun {
  std::string array;
  bool before = false;     // its start, and not after its end
  std::int64_t reach = 0;  // in bytes
};

struct Trial {
  std::string name;
  Size items;
  Variation variation;

  std::optional<Fault> fault;
  std::int64_t launches = 0;
  gpu::LaunchShape shape;
  std::string printed;  // in its first run, and in one that faulted

  std::optional<Overrun> overrun;
  std::string changed_input;

  // These are of the first output that has a wrong element.
  std::optional<WrongElement> first_wrong;
  ElementSet wrong;
  ElementSet unwritten;
  bool on_edges_only = false;
  bool on_block_edges_only = false;
  bool transposed = false;
  bool zeros = false;

  // What else the result depends on.
  bool varies = false;         // nothing that can be seen
  bool reads_output = false;   // what the output held before
  bool reads_outside = false;  // what lies round the inputs

  [[nodiscard]] bool failed() const { return fault || overrun || varies || !changed_input.empty() || first_wrong; }
};

// Fills in the case's outputs.
void solve(const Contract& contract, const Case& each);

// Runs the kernel on a solved case six times: twice as it is, twice with other poison in the outputs, and twice with
// other bytes round the inputs.
Trial try_case(const Contract& contract, const Case& solved, Launcher& launcher);

// Whether the outputs of `found`, which is like the solved call, are right.
bool outputs_are_right(const Contract& contract, const Call& solved, const Call& found);

}  // namespace warpscope::user_code
