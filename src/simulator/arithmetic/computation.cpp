#include "simulator/arithmetic/computation.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "simulator/arithmetic/forms.hpp"

namespace warpscope::simulator {
namespace {

using Kind = ptx::Operand::Kind;

bool can_write(const Use& use) {
  const ptx::Operand& operand = use.operand;
  return (operand.kind == Kind::reg || operand.kind == Kind::sink) && !operand.bracketed && !operand.negated &&
         operand.value == 0;
}

bool can_read(const Use& use) {
  const ptx::Operand& operand = use.operand;
  if (operand.bracketed || (operand.negated && use.type != ptx::Type::pred)) return false;
  const bool is_integer = use.type != ptx::Type::pred && !ptx::is_float(use.type);
  switch (operand.kind) {
    case Kind::reg:
    case Kind::special: return operand.value == 0 || is_integer;
    case Kind::integer: return !ptx::is_float(use.type);
    case Kind::f32:
    case Kind::f64:
      return use.type == ptx::Type::f32 || use.type == ptx::Type::f64 ||
             (is_integer && ptx::bytes_of(use.type) == (operand.kind == Kind::f32 ? 4 : 8));
    case Kind::module_variable:
    case Kind::frame_variable:
    case Kind::function: return is_integer;
    default: return false;
  }
}

std::vector<Use> uses_of(std::span<const ptx::Operand> operands, std::span<const ptx::Type> types, bool with_carry) {
  std::vector<Use> uses;
  uses.reserve(operands.size() + 1);
  for (std::size_t i = 0; i < operands.size(); ++i) uses.push_back({operands[i], types[i]});
  if (with_carry) uses.push_back({{.kind = Kind::special, .name = carry_register}, ptx::Type::pred});
  return uses;
}

}  // namespace

std::optional<Computation> computation_for(const ptx::Instruction& instruction) {
  const std::span operands = instruction.operands;
  if (operands.size() < 2) return std::nullopt;
  const bool is_move = instruction.opcode == "mov" && operands.size() == 2;
  const bool splits = operands[0].kind == (is_move ? Kind::vector : Kind::pair) && operands[0].parts.size() > 1;
  const bool joins = is_move && operands[1].kind == Kind::vector && operands[1].parts.size() > 1;
  const std::span outputs = splits ? std::span(operands[0].parts) : operands.first(1);
  const std::span inputs = joins ? std::span(operands[1].parts) : operands.subspan(1);

  const arithmetic::Form* form = arithmetic::Forms::all().find(instruction, outputs.size(), inputs.size());
  if (form == nullptr) return std::nullopt;
  if (instruction.opcode == "mov" && !is_move) return std::nullopt;
  if (instruction.opcode == "lop3" && inputs.back().kind != Kind::integer) return std::nullopt;

  Computation computation{.compute = form->compute,
                          .options = form->traits.options.bits,
                          .inputs = uses_of(inputs, form->inputs, form->reads_carry),
                          .outputs = uses_of(outputs, form->outputs, form->writes_carry),
                          .dependence = form->traits.dependence};
  if (!std::ranges::all_of(computation.inputs, can_read) ||
      !std::ranges::all_of(std::span(computation.outputs).first(outputs.size()), can_write)) {
    return std::nullopt;
  }
  for (std::size_t i = form->traits.data_inputs; i < inputs.size(); ++i) computation.inputs[i].steers = true;
  return computation;
}

}  // namespace warpscope::simulator
