#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ptx/module.hpp"
#include "simulator/model/lanes.hpp"

// The instructions whose results depend on nothing but their operands in the same lane.
namespace warpscope::simulator {

constexpr int most_input_rows = 8;
constexpr int most_output_rows = 6;

// The rows of the operands, in the order of Computation::inputs and outputs. A 64-bit operand has two.
struct Rows {
  const Row* in[most_input_rows];
  Row* out[most_output_rows];
};

// An output may be the same row as an input. The lanes outside `active` hold anything, and may be given anything: the
// mask is there so that slow instructions can skip them. The caller has set the host to round to nearest.
using Compute = void (*)(const Rows& rows, LaneMask active, std::uint32_t options);

// An operand, as an instruction reads or writes it. The caller turns constants, special registers, addresses and
// negated predicates into rows, and widens a result for a register that is wider than `type`. A result of fewer than 32
// bits must come extended to 32, by its type's sign.
struct Use {
  ptx::Operand operand;  // never a vector or a pair
  ptx::Type type = ptx::Type::b32;
  bool steers = false;  // see Dependence::moves_bits
};

// The special register that stands for the flag of add.cc and addc. It is a predicate.
constexpr const char* carry_register = "%carry";

// How the result depends on the inputs' bits, so that values that were never written can be followed.
enum class Dependence : std::uint8_t {
  whole,  // any bit of an input may change any bit of the result
  // Each bit of the result is a copy, an AND or an OR of bits of the inputs, or the inverse of one. Inputs that steer,
  // such as a shift's distance or a selection's predicate, choose which.
  moves_bits,
  same_bit,  // a bit of the result depends on that bit of each input, as in XOR
};

struct Computation {
  Compute compute = nullptr;
  std::uint32_t options = 0;
  std::vector<Use> inputs;
  std::vector<Use> outputs;
  Dependence dependence = Dependence::whole;
};

// Nothing if the instruction is of another kind, or has a modifier, a type or operands that are not simulated.
std::optional<Computation> computation_for(const ptx::Instruction& instruction);

// What `atom` and `red` store, given the old value and their one or two operands. All are the low bits of 64.
using Combine = std::uint64_t (*)(std::uint64_t old, std::uint64_t first, std::uint64_t second);

// Null if the operation is not simulated. It matters whether the address is in shared memory, since a card adds
// subnormals and NaNs differently in global memory.
Combine combination_for(const ptx::Instruction& instruction, bool in_shared);

// Fuses multiplications into the additions that follow, wherever NVIDIA's assembler would, since that changes results.
// Every instruction keeps its place.
void contract(ptx::Function& function);

}  // namespace warpscope::simulator
