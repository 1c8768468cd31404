#pragma once

#include <string>
#include <vector>

#include "workloads/life/rules/rules.hpp"

namespace warpscope::life {

// A rule of the 3×3 block as a circuit of bitwise gates, which computes a whole word of cells at once. Wires 0 to 8 are
// the block's cells, numbered by the bit that each has in the index of a BlockRule's table. Wire 9 is all zeros and
// wire 10 is all ones. After those, each gate's output is one more wire.
struct Circuit {
  static constexpr int zeros = 9;
  static constexpr int ones = 10;
  static constexpr int first_gate = 11;
  static constexpr int most_wires = 160;
  static constexpr unsigned choice = 0xca;  // a ? b : c

  struct Gate {
    unsigned table;  // the truth table, as lop3() takes it
    int a;
    int b;
    int c;
  };

  std::vector<Gate> gates;
  int result = zeros;
};

// The gates that a circuit may use: only a ? b : c, for the CPU, or any function of three inputs, for the GPU's LOP3.
enum class Gates { choices_only, any_of_three_inputs };

// Builds the circuit as a binary decision diagram. A short search over the order of the nine cells keeps it small.
Circuit circuit_for(const BlockRule& rule, Gates kinds);

// Returns the name, for NVRTC, of the type in model/bit_logic.hpp that computes this rule. The rule's range must be 1.
std::string logic_name(const Rule& rule);

}  // namespace warpscope::life
