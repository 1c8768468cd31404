#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"
#include "ptx/names.hpp"

namespace warpscope::ptx {

// Reads the instructions of one function, and adds the registers that they use to `registers`.
class InstructionReader {
 public:
  InstructionReader(Lexer& lexer, Names& names, std::vector<Type>& registers)
      : lexer_(lexer), names_(names), registers_(registers) {}

  // Reads the "@p" or "@!p" that may come before an opcode.
  std::optional<Operand> read_guard();
  // Reads from after the opcode to the semicolon.
  Instruction read(std::string_view opcode);

 private:
  std::vector<Operand> read_call();
  // Reads operands and the commas between them, and then `closer`.
  std::vector<Operand> read_list(std::string_view closer, int depth);
  Operand read_operand(int depth);
  Operand read_address(int depth);
  Operand read_symbol();

  Lexer& lexer_;
  Names& names_;
  std::vector<Type>& registers_;
};

}  // namespace warpscope::ptx
