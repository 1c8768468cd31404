#pragma once

#include "simulator/program/access_roles.hpp"
#include "simulator/program/operand_rows.hpp"

namespace warpscope::simulator {

// Makes the operation for each instruction of a function. A branch's target is still a label.
class InstructionDecoder {
 public:
  InstructionDecoder(const ptx::Function& function, KernelBuilder& kernel, OperandRows& rows, Routine& routine)
      : function_(function), kernel_(kernel), rows_(rows), routine_(routine), roles_(function) {}

  // Throws NotSimulated.
  Operation decode(std::size_t index);

 private:
  void computation();
  void extreme_with_relu();
  void convert_address();
  void test_space();
  void load_or_store();
  void atomic();
  void branch();
  void call();
  void barrier();
  void shuffle();
  void vote();
  void match();
  void reduction();
  void active_mask();

  void begin_access(Operation::Kind kind);
  void read(std::size_t index, ptx::Type as = ptx::Type::b32);
  void write(ptx::Type as);
  void write_pair();
  [[nodiscard]] const ptx::Operand& operand(std::size_t index) const;
  [[nodiscard]] ptx::Type type() const;
  [[nodiscard]] ptx::Space space() const;
  // Sets the operation's mode from the first of these modifiers that the instruction has.
  template <class Mode>
  void choose_mode(std::initializer_list<std::pair<std::string_view, Mode>> modes);

  const ptx::Function& function_;
  KernelBuilder& kernel_;
  OperandRows& rows_;
  Routine& routine_;
  AccessRoles roles_;

  std::size_t index_ = 0;
  const ptx::Instruction* instruction_ = nullptr;
  Operation operation_;
};

}  // namespace warpscope::simulator
