// NVIDIA's assembler may fuse a `mul` and an `add` or `sub` that have no rounding modifier. This is the rule that its
// output follows:
//
// - A product is fused only if every use of it is such a sum in the same basic block, directly or by `mov` and `neg`.
// - Sums with a product that has one use are fused first, and then the others in order. Those of f16x2 all
//   go in order.
// - Of two products in a sum, the one with fewer uses is fused, or else the first. The other is then needed as an
//   addend, and is fused no more.

#include <algorithm>
#include <array>
#include <unordered_map>

#include "simulator/arithmetic/computation.hpp"
#include "simulator/arithmetic/forms.hpp"

namespace warpscope::simulator {
namespace {

using ptx::Instruction;
using ptx::Operand;

bool is_register(const Operand& operand) {
  return operand.kind == Operand::Kind::reg && !operand.bracketed && operand.value == 0;
}

bool writes_first_operand(const Instruction& instruction) {
  return !instruction.operands.empty() && !instruction.operands[0].bracketed;
}

void append_registers(std::span<const Operand> operands, std::vector<int>& registers) {
  for (const Operand& operand : operands) {
    if (operand.kind == Operand::Kind::reg) registers.push_back(operand.index);
    for (const Operand& part : operand.parts) {
      if (part.kind == Operand::Kind::reg) registers.push_back(part.index);
    }
  }
}

std::vector<int> registers_read(const Instruction& instruction) {
  std::vector<int> registers;
  append_registers(std::span(instruction.operands).subspan(writes_first_operand(instruction) ? 1 : 0), registers);
  return registers;
}

std::vector<int> registers_written(const Instruction& instruction) {
  std::vector<int> registers;
  append_registers(std::span(instruction.operands).first(writes_first_operand(instruction) ? 1 : 0), registers);
  return registers;
}

bool is_one_of(const Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
  return std::ranges::find(opcodes, instruction.opcode) != opcodes.end();
}

// The assembler turns guards, fences, exact divisions and exact roots into branches or calls.
bool branches(const Instruction& instruction) {
  if (instruction.guard || is_one_of(instruction, {"bra", "brx", "call", "ret", "exit", "trap", "membar", "fence"})) {
    return true;
  }
  if (!is_one_of(instruction, {"div", "rem", "rcp", "sqrt"}) || !computation_for(instruction)) return false;
  const ptx::Type type = instruction.types[0];
  if (ptx::is_float(type)) return !instruction.has("approx") && !instruction.has("full");
  return ptx::bytes_of(type) == 8 && instruction.operands[2].kind != Operand::Kind::integer;
}

std::vector<std::span<Instruction>> basic_blocks(ptx::Function& function) {
  const std::span instructions = function.instructions;
  std::vector<std::size_t> starts{0, instructions.size()};
  for (const ptx::Label& label : function.labels) {
    for (const int target : label.table) starts.push_back(function.labels[target].instruction);
  }
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    if (!branches(instructions[i])) continue;
    starts.insert(starts.end(), {i, i + 1});
    for (const Operand& operand : instructions[i].operands) {
      if (operand.kind == Operand::Kind::label) starts.push_back(function.labels[operand.index].instruction);
    }
  }
  std::ranges::sort(starts);
  std::vector<std::span<Instruction>> blocks;
  for (std::size_t i = 1; i < starts.size(); ++i) {
    if (starts[i - 1] < starts[i]) blocks.push_back(instructions.subspan(starts[i - 1], starts[i] - starts[i - 1]));
  }
  return blocks;
}

// For each register, whether some block reads what another left in it.
std::vector<bool> crossing_registers(const ptx::Function& function, std::span<const std::span<Instruction>> blocks) {
  std::vector<bool> crosses(function.registers.size());
  std::vector<const Instruction*> written_in(function.registers.size());
  for (const std::span<Instruction> block : blocks) {
    for (const Instruction& instruction : block) {
      for (const int read : registers_read(instruction))
        crosses[read] = crosses[read] || written_in[read] != block.data();
      for (const int written : registers_written(instruction)) written_in[written] = block.data();
    }
  }
  for (const Operand& result : function.results) {
    if (is_register(result)) crosses[result.index] = true;
  }
  return crosses;
}

// Whether it is one of the floating-point `opcodes`, is well formed, and leaves its rounding open.
bool is_unrounded(const Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
  const auto is_harmless = [](const std::string& modifier) { return modifier == "ftz" || modifier == "sat"; };
  return is_one_of(instruction, opcodes) && std::ranges::all_of(instruction.modifiers, is_harmless) &&
         computation_for(instruction) && ptx::is_float(instruction.types[0]) && is_register(instruction.operands[0]);
}

// Follows the products of one basic block to their sums.
class Fuser {
 public:
  Fuser(std::span<Instruction> block, const std::vector<bool>& crosses) {
    for (Instruction& instruction : block) follow(instruction);
    for (const auto& [index, term] : held_) {
      if (crosses[index]) products_[term.product].is_needed = true;
    }
  }

  void fuse(std::vector<ptx::Type>& registers) {
    for (const int most_uses : {1, std::numeric_limits<int>::max()}) {
      for (Sum& sum : sums_) {
        const int side = uses_of(sum.terms[1]) < uses_of(sum.terms[0]) ? 1 : 0;
        const bool waits = most_uses == 1 && sum.instruction->types[0] == ptx::Type::f16x2;
        if (!waits && uses_of(sum.terms[side]) <= most_uses) rewrite(sum, side, registers);
      }
    }
  }

 private:
  struct Product {
    Instruction* instruction = nullptr;
    int uses = 0;
    bool is_needed = false;  // rounded, by something other than a fused sum
  };
  struct Term {
    int product = 0;
    bool is_negated = false;
    bool lost_factor = false;  // a factor's register was written before the sum
  };
  struct Sum {
    Instruction* instruction = nullptr;
    std::array<std::optional<Term>, 2> terms;
  };

  // The product that the operand holds, if it can be fused into or through `user`.
  [[nodiscard]] std::optional<Term> term_in(const Operand& operand, const Instruction& user) const {
    const auto found = is_register(operand) ? held_.find(operand.index) : held_.end();
    if (found == held_.end()) return std::nullopt;
    Term term = found->second;
    const Instruction& product = *products_[term.product].instruction;
    const bool flushes_alike = user.has("ftz") == product.has("ftz") || (user.opcode == "neg" && !user.has("ftz"));
    const bool fits = user.opcode == "mov" ? ptx::bytes_of(user.types[0]) == ptx::bytes_of(product.types[0])
                                           : user.types == product.types && flushes_alike;
    for (const int factor : registers_read(product)) {
      const auto writer = last_writer_.find(factor);
      term.lost_factor = term.lost_factor || (writer != last_writer_.end() && writer->second >= &product);
    }
    return fits ? std::optional(term) : std::nullopt;
  }

  void follow(Instruction& instruction) {
    const std::vector<Operand>& operands = instruction.operands;
    std::array<std::optional<Term>, 2> terms;
    std::optional<Term> outcome;
    if (is_unrounded(instruction, {"mul"}) && !instruction.has("sat")) {
      outcome = Term{static_cast<int>(products_.size())};
      products_.push_back({&instruction});
    } else if (is_unrounded(instruction, {"add", "sub"})) {
      terms = {term_in(operands[1], instruction), term_in(operands[2], instruction)};
      if (const auto [first, second] = terms; first && second && first->product == second->product) terms = {};
      for (const std::optional<Term>& term : terms) {
        if (term) ++products_[term->product].uses;
      }
      sums_.push_back({&instruction, terms});
    } else if (is_one_of(instruction, {"mov", "neg"}) && computation_for(instruction) && is_register(operands[0])) {
      outcome = terms[0] = term_in(operands[1], instruction);
      if (outcome && instruction.opcode == "neg") outcome->is_negated = !outcome->is_negated;
    }

    for (const int read : registers_read(instruction)) {
      const bool is_term = (terms[0] && operands[1].index == read) || (terms[1] && operands[2].index == read);
      if (!is_term && held_.contains(read)) products_[held_[read].product].is_needed = true;
    }
    for (const int written : registers_written(instruction)) {
      held_.erase(written);
      last_writer_[written] = &instruction;
    }
    if (outcome) held_[operands[0].index] = *outcome;
  }

  // More than any limit, if the term cannot be fused.
  [[nodiscard]] std::int64_t uses_of(const std::optional<Term>& term) const {
    if (!term || products_[term->product].is_needed) return std::numeric_limits<std::int64_t>::max();
    return products_[term->product].uses;
  }

  // Makes the multiplication write copies of its factors beside its product, and returns them.
  static std::span<const Operand> kept_factors(Instruction& product, std::vector<ptx::Type>& registers) {
    Operand& outputs = product.operands[0];
    if (outputs.parts.empty()) {
      std::vector parts{outputs};
      for (int factor = 0; factor < 2; ++factor) {
        parts.push_back({.kind = Operand::Kind::reg, .index = static_cast<int>(registers.size())});
        registers.push_back(product.types[0]);
      }
      outputs = {.kind = Operand::Kind::pair, .parts = ptx::Parts(std::move(parts))};
      product.modifiers.emplace_back(arithmetic::keeps_factors);
    }
    return std::span(outputs.parts).subspan(1);
  }

  void rewrite(Sum& sum, int side, std::vector<ptx::Type>& registers) {
    const Term term = sum.terms[side].value_or(Term{});
    if (const std::optional<Term>& other = sum.terms[1 - side]) products_[other->product].is_needed = true;
    sum.terms = {};

    Instruction& product = *products_[term.product].instruction;
    const std::span<const Operand> factors =
        term.lost_factor ? kept_factors(product, registers) : std::span(product.operands).subspan(1);
    Instruction& fused = *sum.instruction;
    const bool subtracts = fused.opcode == "sub";
    fused.opcode = "fma";
    fused.modifiers.emplace_back("rn");
    if (term.is_negated != (subtracts && side == 1)) fused.modifiers.emplace_back(arithmetic::negated_product);
    if (subtracts && side == 0) fused.modifiers.emplace_back(arithmetic::negated_addend);
    fused.operands = {fused.operands[0], factors[0], factors[1], fused.operands[2 - side]};
  }

  std::vector<Product> products_;
  std::vector<Sum> sums_;
  std::unordered_map<int, Term> held_;  // by register
  std::unordered_map<int, const Instruction*> last_writer_;
};

}  // namespace

void contract(ptx::Function& function) {
  const std::vector<std::span<Instruction>> blocks = basic_blocks(function);
  const std::vector<bool> crosses = crossing_registers(function, blocks);
  for (const std::span<Instruction> block : blocks) {
    if (std::ranges::any_of(block, [](const Instruction& each) { return is_unrounded(each, {"mul"}); })) {
      Fuser(block, crosses).fuse(function.registers);
    }
  }
}

}  // namespace warpscope::simulator
