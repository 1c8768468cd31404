#include "simulator/program/lowering.hpp"

#include "simulator/program/block_order.hpp"
#include "simulator/program/instruction_decoder.hpp"
#include "simulator/program/row_packing.hpp"

namespace warpscope::simulator {
namespace {

Operation refusal_of(std::string what, Routine& routine) {
  routine.refusals.push_back(std::move(what));
  return {.kind = Operation::Kind::refuse, .target = static_cast<int>(routine.refusals.size()) - 1};
}

// What the instruction is for, in a user's words.
std::string feature_of(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  const std::string mnemonic = instruction.mnemonic();
  if (opcode == "tex" || opcode == "tld4" || opcode == "txq") return "a texture (" + mnemonic + ")";
  if (opcode == "suld" || opcode == "sust" || opcode == "sured" || opcode == "suq")
    return "a surface (" + mnemonic + ")";
  if (opcode.ends_with("mma") || opcode.ends_with("matrix")) return "tensor cores (" + mnemonic + ")";
  return "the instruction " + mnemonic;
}

// Conversions between integers, and logic on predicates, are nearly always folded into a neighbour by the assembler.
std::int64_t Counters::* unit_for(const ptx::Instruction& instruction) {
  const auto has = [&](auto... types) { return (std::ranges::count(instruction.types, types) + ...) > 0; };
  const std::string& opcode = instruction.opcode;
  if (opcode == "mov" || opcode == "cvta" || has(ptx::Type::pred)) return nullptr;
  if (opcode == "selp") return &Counters::integer_instructions;
  if (has(ptx::Type::f64)) return &Counters::double_instructions;
  if (has(ptx::Type::f32, ptx::Type::f16, ptx::Type::f16x2)) return &Counters::float_instructions;
  return opcode == "cvt" ? nullptr : &Counters::integer_instructions;
}

// Whether a host that polls could learn of the kernel's progress by it: __threadfence_system(), or a volatile flag.
bool may_signal_host(const ptx::Instruction& instruction) {
  if (instruction.has("sys")) return true;
  return instruction.opcode == "st" && instruction.has("volatile") && !instruction.has("shared") &&
         !instruction.has("local");
}

// Appends the operations of one instruction.
void lower_instruction(const ptx::Function& function, std::size_t index, InstructionDecoder& decoder, OperandRows& rows,
                       Routine& routine) {
  const ptx::Instruction& instruction = function.instructions[index];
  const auto add = [&](Operation operation) {
    if (instruction.guard && instruction.guard->kind == ptx::Operand::Kind::reg)
      rows.add_guard(operation, *instruction.guard);
    routine.operations.push_back(operation);
  };
  rows.helpers_before.clear();
  rows.helpers_after.clear();
  try {
    Operation operation = decoder.decode(index);
    operation.counted = true;
    if (operation.kind == Operation::Kind::compute) operation.unit = unit_for(instruction);
    std::ranges::copy(rows.helpers_before, std::back_inserter(routine.operations));
    add(operation);
    std::ranges::for_each(rows.helpers_after, add);
  } catch (const NotSimulated& lack) {
    add(refusal_of(*lack.what() != '\0' ? lack.what() : feature_of(instruction), routine));
  }
}

void lower_instructions(ptx::Function& function, KernelBuilder& kernel, Routine& routine) {
  OperandRows rows(function, kernel, routine);
  InstructionDecoder decoder(function, kernel, rows, routine);
  std::vector<int> first_operations;
  int location = ptx::none;
  for (std::size_t index = 0; index < function.instructions.size(); ++index) {
    first_operations.push_back(static_cast<int>(routine.operations.size()));
    lower_instruction(function, index, decoder, rows, routine);
    // Code that the compiler merged from several lines has none, and goes with the line before.
    const int own = function.instructions[index].location;
    if (own != ptx::none && kernel.module().locations[own].line != 0) location = own;
    const int line = kernel.line_of(location);
    for (Operation& operation : std::span(routine.operations).subspan(first_operations.back())) {
      operation.location = location;
      operation.line = line;
      operation.in_library = kernel.is_library(location);
    }
  }
  first_operations.push_back(static_cast<int>(routine.operations.size()));
  routine.operations.push_back({.kind = Operation::Kind::ret});

  const auto resolve = [&](int& label) { label = first_operations[function.labels[label].instruction]; };
  for (Operation& operation : routine.operations) {
    if (operation.kind == Operation::Kind::branch) resolve(operation.target);
  }
  for (std::vector<int>& table : routine.tables) std::ranges::for_each(table, resolve);
}

}  // namespace

Routine lower(ptx::Function function, KernelBuilder& kernel) {
  contract(function);
  if (std::ranges::any_of(function.instructions, may_signal_host)) kernel.may_signal_host();
  Routine routine;
  try {
    lower_instructions(function, kernel, routine);
  } catch (const NotSimulated& lack) {
    routine = {};
    routine.operations = {refusal_of(lack.what(), routine)};
  }
  order_blocks(routine);
  pack_rows(routine);
  return routine;
}

}  // namespace warpscope::simulator
