#include "simulator/program/access_roles.hpp"

#include <algorithm>
#include <span>

namespace warpscope::simulator {
namespace {

template <class Visit>
void for_each_register(const ptx::Operand& operand, Visit visit) {
  if (operand.kind == ptx::Operand::Kind::reg) visit(operand.index);
  for (const ptx::Operand& part : operand.parts) {
    if (part.kind == ptx::Operand::Kind::reg) visit(part.index);
  }
}

bool has_result(const ptx::Instruction& instruction) {
  return instruction.operands.size() >= 2 && !instruction.operands[0].bracketed;
}

bool is_scoped(const ptx::Instruction& instruction) {
  return instruction.has("relaxed") || instruction.has("acquire") || instruction.has("release");
}

bool is_read(const ptx::Instruction& instruction, std::size_t operand) {
  return operand > 0 || !has_result(instruction);
}

// A value that leaves the function may be compared elsewhere.
bool is_compared(const ptx::Instruction& instruction, std::size_t operand) {
  return operand > 0 && (instruction.opcode == "setp" || instruction.opcode == "set" ||
                         (instruction.opcode == "st" && instruction.has("param")));
}

bool is_expected_by_cas(const ptx::Instruction& instruction, std::size_t operand) {
  return operand == 2 && instruction.opcode == "atom" && instruction.has("cas");
}

bool is_stored_volatile(const ptx::Instruction& instruction, std::size_t operand) {
  return operand == 1 && instruction.opcode == "st" && instruction.has("volatile");
}

}  // namespace

AccessRoles::AccessRoles(const ptx::Function& function) : function_(function), writers_(function.registers.size()) {
  for (std::size_t index = 0; index < function.instructions.size(); ++index) {
    const ptx::Instruction& instruction = function.instructions[index];
    if (instruction.opcode == "atom" || instruction.opcode == "red") atomics_.push_back(index);
    if (has_result(instruction))
      for_each_register(instruction.operands[0], [&](int reg) { writers_[reg].push_back(&instruction); });
  }
  used_ = flowing_into(is_read);
  compared_ = flowing_into(is_compared);
  expected_by_cas_ = flowing_into(is_expected_by_cas);
  stored_volatile_ = flowing_into(is_stored_volatile);
}

AccessRoles::Registers AccessRoles::flowing_into(bool (*is_seed)(const ptx::Instruction&, std::size_t)) const {
  Registers reached(function_.registers.size());
  std::vector<int> open;
  const auto reach = [&](int reg) {
    if (!reached[reg]) open.push_back(reg);
    reached[reg] = true;
  };
  for (const ptx::Instruction& instruction : function_.instructions) {
    for (std::size_t operand = 0; operand < instruction.operands.size(); ++operand) {
      if (is_seed(instruction, operand)) for_each_register(instruction.operands[operand], reach);
    }
  }
  while (!open.empty()) {
    const int reg = open.back();
    open.pop_back();
    for (const ptx::Instruction* writer : writers_[reg]) {
      for (const ptx::Operand& source : std::span(writer->operands).subspan(1)) {
        if (!source.bracketed) for_each_register(source, reach);
      }
    }
  }
  return reached;
}

bool AccessRoles::result_is_in(const ptx::Instruction& instruction, const Registers& registers) const {
  bool found = false;
  if (has_result(instruction))
    for_each_register(instruction.operands[0], [&](int reg) { found = found || registers[reg]; });
  return found;
}

// Looks through the copies and conversions of an address, and the constants that were added to it.
AccessRoles::Root AccessRoles::root_of(const ptx::Operand& address) const {
  const ptx::Operand* base = &address;
  auto offset = static_cast<std::uint64_t>(address.value);
  for (int steps = 0; steps < 8 && base->kind == ptx::Operand::Kind::reg && writers_[base->index].size() == 1;
       ++steps) {
    const ptx::Instruction& writer = *writers_[base->index].front();
    if (writer.opcode == "add" && writer.operands.back().kind == ptx::Operand::Kind::integer) {
      offset += writer.operands.back().value;
    } else if (writer.opcode != "mov" && writer.opcode != "cvta") {
      break;
    }
    base = &writer.operands[1];
    offset += base->value;
  }
  return {base->kind, base->index, offset};
}

bool AccessRoles::atomic_follows(std::size_t load) const {
  const Root loaded = root_of(function_.instructions[load].operands[1]);
  return std::ranges::any_of(atomics_, [&](std::size_t atomic) {
    const auto& operands = function_.instructions[atomic].operands;
    const auto changed = std::ranges::find(operands, true, &ptx::Operand::bracketed);
    return atomic > load && changed != operands.end() && root_of(*changed) == loaded;
  });
}

AccessKind AccessRoles::kind(std::size_t instruction) const {
  const ptx::Instruction& access = function_.instructions[instruction];
  if (access.opcode == "atom" || access.opcode == "red") return AccessKind::atomic;
  if (access.opcode == "st")
    return access.has("volatile") || is_scoped(access) ? AccessKind::atomic : AccessKind::write;
  if (is_scoped(access) || result_is_in(access, expected_by_cas_)) return AccessKind::poll;

  const bool compared = result_is_in(access, compared_);
  if (access.has("volatile"))
    return !compared && result_is_in(access, stored_volatile_) ? AccessKind::read : AccessKind::poll;
  return compared && atomic_follows(instruction) ? AccessKind::poll : AccessKind::read;
}

bool AccessRoles::may_be_padding(std::size_t instruction) const {
  constexpr std::size_t reach = 64;
  const auto is_load = [](const ptx::Instruction& each) { return each.opcode == "ld" && each.operands.size() >= 2; };
  const ptx::Instruction& load = function_.instructions[instruction];
  if (!is_load(load) || std::ranges::any_of(load.types, ptx::is_float)) return false;
  const ptx::Operand& address = load.operands[1];
  const auto nearby = std::span(function_.instructions).subspan(instruction - std::min(instruction, reach));
  return std::ranges::any_of(nearby.first(std::min(nearby.size(), 2 * reach)), [&](const ptx::Instruction& other) {
    if (!is_load(other) || other.operands[1].kind != address.kind || other.operands[1].index != address.index)
      return false;
    const std::uint64_t distance = static_cast<std::uint64_t>(address.value) - other.operands[1].value;
    return distance > 0 && distance < widest_member;
  });
}

bool AccessRoles::acquires(std::size_t instruction) const {
  const ptx::Instruction& access = function_.instructions[instruction];
  if (access.opcode == "atom") return result_is_in(access, used_);
  return kind(instruction) == AccessKind::poll && (access.has("volatile") || is_scoped(access));
}

}  // namespace warpscope::simulator
