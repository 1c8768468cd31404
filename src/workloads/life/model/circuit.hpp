#pragma once

#include <string>
#include <vector>

#include "workloads/life/model/rules.hpp"

namespace warpscope::life {

// A rule of the 3×3 block as logic gates, which decide a word of cells at once. Wires 0 to 8 are the block's cells, by
// the bit that each has in a BlockRule. Then come a wire of zeros, one of ones, and one for each gate.
struct Circuit {
  static constexpr int zeros = 9;
  static constexpr int ones = 10;
  static constexpr int first_gate = 11;
  static constexpr int most_wires = 160;
  static constexpr unsigned choice = 0xca;  // a ? b : c

  struct Gate {
    unsigned table;  // as lop3() takes it
    int a;
    int b;
    int c;
  };

  std::vector<Gate> gates;
  int result = zeros;
};

enum class Gates { choices_only, any_of_three_inputs };

// A decision diagram, on the best order of the nine cells that a short search finds.
Circuit circuit_for(const BlockRule& rule, Gates kinds);

// The type in impl/bit_logic.hpp that decides by this rule of range 1, for NVRTC.
std::string logic_name(const Rule& rule);

}  // namespace warpscope::life
