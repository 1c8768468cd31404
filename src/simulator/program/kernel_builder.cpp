#include "simulator/program/kernel_builder.hpp"

#include <utility>

#include "core/integers.hpp"
#include "simulator/program/lowering.hpp"
#include "simulator/program/windows.hpp"

namespace warpscope::simulator {

KernelBuilder::KernelBuilder(const LinkedModule& linked, int entry)
    : linked_(linked), kernel_{.entry = entry, .lines = {Place{}}} {
  const ptx::Function& function = module().functions.at(entry);
  KernelFacts& facts = kernel_.facts;
  facts = {.name = ptx::readable_name(function.name),
           .max_threads = function.max_threads,
           .required_threads = function.required_threads};
  for (const ptx::Operand& parameter : function.parameters) {
    if (parameter.kind != ptx::Operand::Kind::frame_variable) continue;
    const ptx::Variable& variable = function.variables[parameter.index];
    facts.parameters.push_back({round_up(facts.argument_bytes, variable.alignment), variable.bytes});
    facts.argument_bytes = facts.parameters.back().offset + variable.bytes;
  }
  will_call(entry);
}

RowIndex KernelBuilder::constant(std::uint32_t value) {
  const auto [found, is_new] = constants_.try_emplace(value, ~static_cast<RowIndex>(kernel_.constants.size()));
  if (is_new) kernel_.constants.push_back(broadcast(value));
  return found->second;
}

int KernelBuilder::line_of(int location) {
  for (; location != ptx::none; location = module().locations[location].inlined_at) {
    const ptx::Location& place = module().locations[location];
    if (place.line == 0 || linked_.is_library[place.file]) continue;
    const auto [found, is_new] = lines_.try_emplace({place.file, place.line}, static_cast<int>(kernel_.lines.size()));
    if (is_new) kernel_.lines.push_back({.file = module().files[place.file], .line = place.line});
    return found->second;
  }
  return 0;
}

std::optional<Address> KernelBuilder::address_of(int variable) {
  if (module().variables[variable].space == ptx::Space::shared) return shared_address(variable);
  const Address address = linked_.addresses[variable];
  return address == 0 ? std::nullopt : std::optional(address);
}

std::optional<Address> KernelBuilder::shared_address(int variable) {
  const ptx::Variable& declared = module().variables[variable];
  const int key = declared.is_extern ? ptx::none : variable;
  if (!shared_slots_.contains(key)) {
    const std::int64_t bytes = declared.is_extern ? 0 : declared.bytes;
    KernelFacts& facts = kernel_.facts;
    if (!declared.is_extern)
      facts.static_shared_bytes = round_up(facts.static_shared_bytes, declared.alignment) + bytes;
    if (kernel_.shared.size() == shared_slots.count() || facts.static_shared_bytes > 1 << (shared_slots.shift - 1))
      return std::nullopt;
    shared_slots_[key] = kernel_.shared.size();
    kernel_.shared.push_back({ptx::readable_name(declared.name), kernel_.static_shared_end,
                              static_cast<std::uint32_t>(bytes), declared.is_extern});
    kernel_.static_shared_end += static_cast<std::uint32_t>(round_up(bytes, line_bytes));
  }
  return shared_slots.start(shared_slots_[key]);
}

void KernelBuilder::will_call(int function) {
  if (kernel_.routines.try_emplace(function).second) to_lower_.push_back(function);
}

// Any kernel of the module may have stored the pointer, so every function whose address is taken anywhere is needed.
void KernelBuilder::will_call_through_pointer() {
  kernel_.facts.makes_own_pointers = true;
  if (std::exchange(calls_through_pointer_, true)) return;
  const auto note = [this](const ptx::Operand& operand) {
    if (operand.kind != ptx::Operand::Kind::function) return;
    const ptx::Function& function = module().functions[operand.index];
    if (function.is_defined && !function.is_kernel) will_call(operand.index);
  };
  for (const ptx::Variable& variable : module().variables) {
    for (const ptx::Relocation& relocation : variable.relocations) note(relocation.target);
  }
  for (const ptx::Function& function : module().functions) {
    for (const ptx::Instruction& instruction : function.instructions) {
      if (instruction.opcode != "call") std::ranges::for_each(instruction.operands, note);
    }
  }
}

Kernel KernelBuilder::build() && {
  while (!to_lower_.empty()) {
    const int function = to_lower_.back();
    to_lower_.pop_back();
    kernel_.routines[function] = lower(module().functions[function], *this);
  }
  for (SharedVariable& variable : kernel_.shared) {
    if (variable.is_dynamic) variable.offset = kernel_.static_shared_end;
  }
  kernel_.facts.local_bytes = kernel_.routines[kernel_.entry].addressable_bytes;
  return std::move(kernel_);
}

Kernel build_kernel(const LinkedModule& linked, int function) { return KernelBuilder(linked, function).build(); }

}  // namespace warpscope::simulator
