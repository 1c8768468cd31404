#pragma once

#include <optional>
#include <string>
#include <vector>

#include "user_code/contract/contract.hpp"
#include "user_code/contract/launcher.hpp"

// A trial runs a kernel on one case and records what went wrong. findings.hpp turns such records into a diagnosis.
namespace warpscope::user_code {

// A summary of some of the elements of one output, such as the wrong ones.
struct ElementSet {
  std::string array;
  std::int64_t count = 0;
  std::int64_t of = 0;  // the number of elements in the whole array
  Region box;           // their bounding box in x and y, over all planes
};

struct WrongElement {
  std::string array;
  std::vector<std::int64_t> at;  // x, and y and z if the array has them
  std::int64_t index = 0;        // in reading order
  std::string found;
  std::string expected;

  [[nodiscard]] std::string place() const;  // "out (3, 7)", "hit[12]"
};

// A write into one of an array's guards (see GuardedArray).
struct Overrun {
  std::string array;
  bool before = false;     // before the array's start, rather than after its end
  std::int64_t reach = 0;  // how many bytes outside the array the furthest write was
};

// What a kernel did on one case. The first three members are copied from the Case.
struct Trial {
  std::string name;
  Size items;
  Variation variation;

  std::optional<Fault> fault;
  std::int64_t launches = 0;
  gpu::LaunchShape shape;
  std::string printed;  // by the first run, and by a run that faulted

  std::vector<SimulatorFinding> simulator_findings;
  std::int64_t simulated_instructions = 0;  // of one run

  std::optional<Overrun> overrun;
  std::string changed_input;  // the name of an input that the kernel wrote to, if any

  // These describe the first output that has a wrong element.
  std::optional<WrongElement> first_wrong;
  ElementSet wrong;
  ElementSet unwritten;              // the wrong elements that still hold the poison
  bool on_edges_only = false;        // every wrong element is on the array's border
  bool on_block_edges_only = false;  // every wrong element is on the border of the array or of a block
  bool transposed = false;           // the result is the transpose of the right one
  bool zeros = false;                // every wrong element is zero

  // Whether the result depends on something that it should not.
  bool varies = false;         // it differs between identical runs, which suggests a race
  bool reads_output = false;   // it changes with what the output held before the launch
  bool reads_outside = false;  // it changes with the bytes that surround the inputs
  int output_read_at = 0;      // with reads_output: the line that reads it, if the simulator could tell

  [[nodiscard]] bool failed() const {
    return fault || overrun || varies || !changed_input.empty() || first_wrong || !simulator_findings.empty();
  }
};

// Writes the right answers into the case's outputs, with Contract::solve.
void solve(const Contract& contract, const Case& each);

// Runs the kernel on a solved case with three fillings of memory: the usual one, a different poison in the outputs, and
// different bytes around the inputs. Comparing the runs shows what the result depends on. A card runs each filling
// twice, after a dry run if `needs_dry_run`. The simulator runs only those that can show something new.
Trial try_case(const Contract& contract, const Case& solved, Launcher& launcher, bool needs_dry_run = true);

// Whether the outputs of `found` match those of `solved`. The two calls must have arrays of the same shapes.
bool outputs_are_right(const Contract& contract, const Call& solved, const Call& found);

}  // namespace warpscope::user_code
