#pragma once

#include <tuple>
#include <vector>

#include "ptx/module.hpp"
#include "simulator/memory/record.hpp"

namespace warpscope::simulator {

// Padding lies in the same aligned word of this many bytes as the member before it.
constexpr int widest_member = 8;

// Tells what a function's loads and stores are for, which decides what they can race with. The instruction alone does
// not say: a volatile load may wait for a flag, or be half of an unguarded `sum += x`, and a plain load may be the
// first guess of an atomicCAS loop.
class AccessRoles {
 public:
  explicit AccessRoles(const ptx::Function& function);

  // For `ld`, `st`, `atom` and `red`, by their index in the function.
  [[nodiscard]] AccessKind kind(std::size_t instruction) const;
  // Whether the thread may learn from it that another has finished something.
  [[nodiscard]] bool acquires(std::size_t instruction) const;
  // Whether it is an integer load that has another just below it, as when a structure is copied piece by piece.
  [[nodiscard]] bool may_be_padding(std::size_t instruction) const;

 private:
  using Registers = std::vector<bool>;
  using Root = std::tuple<ptx::Operand::Kind, int, std::uint64_t>;  // a register or a variable, and an offset

  // The registers from which values flow into the operands that `is_seed` accepts.
  [[nodiscard]] Registers flowing_into(bool (*is_seed)(const ptx::Instruction&, std::size_t operand)) const;
  [[nodiscard]] bool result_is_in(const ptx::Instruction& instruction, const Registers& registers) const;
  [[nodiscard]] Root root_of(const ptx::Operand& address) const;
  [[nodiscard]] bool atomic_follows(std::size_t load) const;

  const ptx::Function& function_;
  std::vector<std::vector<const ptx::Instruction*>> writers_;  // of each register
  std::vector<std::size_t> atomics_;
  Registers used_;
  Registers compared_;
  Registers expected_by_cas_;
  Registers stored_volatile_;
};

}  // namespace warpscope::simulator
