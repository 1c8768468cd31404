#include "ptx/instructions.hpp"

#include "ptx/constants.hpp"
#include "ptx/declarations.hpp"

namespace warpscope::ptx {
namespace {

// The element of a vector register that ".x" or ".r" selects. It is past the end for any other suffix.
std::size_t element_named(std::string_view suffix) {
  if (suffix.size() != 2) return std::string_view::npos;
  return std::min(std::string_view("xyzw").find(suffix[1]), std::string_view("rgba").find(suffix[1]));
}

}  // namespace

std::string Instruction::mnemonic() const {
  std::string text = opcode;
  for (const std::string& modifier : modifiers) text += '.' + modifier;
  for (const Type type : types) text += dotted_name(type);
  return text;
}

std::optional<Operand> InstructionReader::read_guard() {
  if (!lexer_.accept("@")) return std::nullopt;
  const bool negated = lexer_.accept("!");
  const std::string_view name = lexer_.expect(Token::Kind::name, "a predicate");
  Operand guard = names_.use(name, registers_);
  if (guard.kind != Operand::Kind::reg || registers_[guard.index] != Type::pred)
    lexer_.fail(in_quotes(name) + " is not declared as a predicate");
  guard.negated = negated;
  return guard;
}

Instruction InstructionReader::read(std::string_view opcode) {
  if (opcode.front() < 'a' || opcode.front() > 'z') lexer_.fail(in_quotes(opcode) + " is not an instruction");
  lexer_.count_item();
  Instruction instruction{.opcode = std::string(opcode), .ptx_line = lexer_.line()};
  while (lexer_.at(Token::Kind::dotted)) {
    lexer_.count_item();
    const std::string_view word = lexer_.take();
    if (word.size() == 1) lexer_.fail("a modifier has no name");
    if (const std::optional<Type> type = type_named(word)) {
      instruction.types.push_back(*type);
    } else {
      instruction.modifiers.emplace_back(word.substr(1));
    }
  }
  instruction.operands = opcode == "call" ? read_call() : read_list(";", 0);
  return instruction;
}

// call (results), function, (arguments), prototype;  Only the function must be there.
std::vector<Operand> InstructionReader::read_call() {
  Operand results{.kind = Operand::Kind::vector};
  Operand arguments{.kind = Operand::Kind::vector};
  if (lexer_.accept("(")) {
    results.parts = Parts(read_list(")", 1));
    lexer_.expect(",");
  }
  Operand callee = read_symbol();
  bool has_more = lexer_.accept(",");
  if (has_more && lexer_.accept("(")) {
    arguments.parts = Parts(read_list(")", 1));
    has_more = lexer_.accept(",");
  }
  if (has_more) lexer_.expect(Token::Kind::name, "a prototype");
  lexer_.expect(";");
  return {std::move(results), std::move(callee), std::move(arguments)};
}

// NOLINTBEGIN(misc-no-recursion): check_depth() bounds it
std::vector<Operand> InstructionReader::read_list(std::string_view closer, int depth) {
  lexer_.check_depth(depth);
  std::vector<Operand> operands;
  if (lexer_.accept(closer)) return operands;
  operands.reserve(depth == 0 ? 3 : 1);  // most instructions have three
  do {
    operands.push_back(read_operand(depth));
  } while (lexer_.accept(","));
  lexer_.expect(closer);
  return operands;
}

Operand InstructionReader::read_operand(int depth) {
  lexer_.count_item();
  if (lexer_.accept("[")) return read_address(depth + 1);
  if (lexer_.accept("!")) {
    Operand predicate = read_symbol();
    predicate.negated = true;
    return predicate;
  }
  if (!at_symbol(lexer_) && !lexer_.at("{")) return read_constant(lexer_);
  Operand operand = lexer_.accept("{")
                        ? Operand{.kind = Operand::Kind::vector, .parts = Parts(read_list("}", depth + 1))}
                        : read_symbol();
  if (lexer_.accept("|")) return {.kind = Operand::Kind::pair, .parts = Parts({std::move(operand), read_symbol()})};
  operand.value = read_offset(lexer_);
  return operand;
}

Operand InstructionReader::read_address(int depth) {
  std::vector<Operand> parts = read_list("]", depth);
  if (parts.empty()) lexer_.fail("an address is empty");
  if (parts.size() > 1 || parts[0].bracketed || !parts[0].parts.empty()) return {.kind = Operand::Kind::other};
  parts[0].bracketed = true;
  return std::move(parts[0]);
}
// NOLINTEND(misc-no-recursion)

Operand InstructionReader::read_symbol() {
  const std::string_view name = lexer_.expect(Token::Kind::name, "a name");
  if (name == "_") return {.kind = Operand::Kind::sink};
  Operand operand = names_.use(name, registers_);
  for (std::size_t part = 0; part < operand.parts.size(); ++part) lexer_.count_item();
  if (!lexer_.at(Token::Kind::dotted)) return operand;

  const std::string_view suffix = lexer_.take();
  if (operand.kind == Operand::Kind::special) {
    operand.name += suffix;
    return operand;
  }
  if (const std::size_t element = element_named(suffix); element < operand.parts.size()) return operand.parts[element];
  // The video instructions select bytes and halves of a register: %r1.b0, %r1.h1.
  if (operand.kind == Operand::Kind::reg && (suffix.starts_with(".b") || suffix.starts_with(".h")))
    return {.kind = Operand::Kind::other};
  lexer_.fail(in_quotes(name) + " has no part " + in_quotes(suffix));
}

}  // namespace warpscope::ptx
