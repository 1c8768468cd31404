#pragma once

#include <optional>
#include <stdexcept>
#include <vector>

#include "simulator/program/kernel_builder.hpp"

namespace warpscope::simulator {

// Thrown while an instruction is lowered. The instruction is then refused if it is ever run.
class NotSimulated : public std::runtime_error {
 public:
  explicit NotSimulated(const std::string& what = "") : std::runtime_error(what) {}
};

// Turns the operands of one function's instructions into rows. Each register has its own rows here; they are packed
// later. An operand that no row holds as it is gets a helper operation, before or after the instruction's own.
class OperandRows {
 public:
  // Lays out the routine's frame, and changes the function's local addresses to suit.
  OperandRows(ptx::Function& function, KernelBuilder& kernel, Routine& routine);

  void add_input(Operation& operation, const Use& use);
  void add_input(Operation& operation, std::uint32_t constant);
  void add_output(Operation& operation, const Use& use);
  void add_guard(Operation& operation, const ptx::Operand& guard) const;
  // Sets the first two inputs, and the offset, of a load, a store or an atomic whose size is already set.
  void add_address(Operation& operation, const ptx::Operand& address);

  [[nodiscard]] FrameRange range_of(const ptx::Operand& parameter) const;

  std::vector<Operation> helpers_before;
  std::vector<Operation> helpers_after;

 private:
  using ValueRows = std::array<RowIndex, 4>;  // the rows of a value, lowest first

  struct Placement {
    FrameRange range;
    bool is_argument = false;  // it lies in the kernel's arguments, and not in the frame
  };

  void lay_out_frame();
  RowIndex new_row() { return routine_.rows++; }
  ValueRows rows_of(const ptx::Operand& operand, ptx::Type type);
  ValueRows register_rows(int reg);
  ValueRows constant_rows(std::uint64_t value);
  ValueRows special_rows(const std::string& name);
  ValueRows helper_rows(SpecialRegister special, int target);
  RowIndex converted(Compute compute, RowIndex from);

  const ptx::Function& function_;
  KernelBuilder& kernel_;
  Routine& routine_;
  std::vector<RowIndex> first_rows_;  // of each register
  RowIndex carry_row_;
  std::vector<Placement> placements_;  // of each variable
};

// Copies each input row to the output row of the same number. `options` is how many there are.
void copy_rows(const Rows& rows, LaneMask active, std::uint32_t options);

}  // namespace warpscope::simulator
