#include "ptx/names.hpp"

#include <ranges>

namespace warpscope::ptx {
namespace {

// Marks an operand whose name is still to be looked up. Its `index` is the id of the scope that it was used in.
constexpr Operand::Kind unresolved = Operand::Kind::label;

bool is_special_register(std::string_view name) {
  constexpr auto starts = std::to_array<std::string_view>({"%tid",
                                                           "%ntid",
                                                           "%ctaid",
                                                           "%nctaid",
                                                           "%laneid",
                                                           "%lanemask_",
                                                           "%warpid",
                                                           "%nwarpid",
                                                           "%smid",
                                                           "%nsmid",
                                                           "%gridid",
                                                           "%clock",
                                                           "%globaltimer",
                                                           "%pm",
                                                           "%envreg",
                                                           "%cluster",
                                                           "%nclusterid",
                                                           "%is_explicit_cluster",
                                                           "%dynamic_smem_size",
                                                           "%total_smem_size",
                                                           "%aggr_smem_size",
                                                           "%reserved_smem_",
                                                           "%current_graph_exec"});
  return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

// Splits "%r12" into "%r" and 12. The number is `none` if the name cannot be a member of a range.
std::pair<std::string_view, int> split_number(std::string_view name) {
  const std::size_t start = name.find_last_not_of("0123456789") + 1;
  const std::string_view digits = name.substr(start);
  if (digits.empty() || digits.size() > 9) return {name, none};
  int number = 0;
  for (const char digit : digits) number = number * 10 + (digit - '0');
  return {name.substr(0, start), number};
}

}  // namespace

void Names::open_scope() {
  lexer_.count_item();
  lexer_.check_depth(depth() + 1);
  parents_.push_back(open_.empty() ? none : open_.back().id);
  open_.push_back({.id = static_cast<int>(parents_.size()) - 1});
}

void Names::declare_register(std::string_view name, Type type, int width, std::optional<int> count) {
  Scope& scope = open_.back();
  const Registers declared{.type = type, .width = width, .count = count.value_or(1)};
  if (!(count ? scope.ranges : scope.registers).emplace(name, declared).second) fail_as_repeated(name);
}

void Names::declare_in_scope(std::string_view name, Operand::Kind kind, int index) {
  if (!open_.back().variables.emplace(name, Symbol{kind, index}).second) fail_as_repeated(name);
}

void Names::declare_label(std::string_view name, int index) {
  if (!labels_.emplace(std::pair(open_.back().id, name), index).second) fail_as_repeated(name);
}

void Names::add_branch_target(int function, int list, std::string_view name) {
  lexer_.count_item();
  branch_targets_.push_back({function, list, open_.back().id, lexer_.line(), name});
}

int Names::find_in_module(std::string_view name, Operand::Kind kind) const {
  const auto found = module_.find(name);
  if (found == module_.end()) return none;
  if (found->second.kind != kind) fail_as_repeated(name);
  return found->second.index;
}

Operand Names::use(std::string_view name, std::vector<Type>& registers) {
  const auto [stem, number] = split_number(name);
  for (Scope& scope : open_ | std::views::reverse) {
    if (const auto range = scope.ranges.find(stem);
        range != scope.ranges.end() && number != none && number < range->second.count)
      return use_register(range->second, number, registers);
    if (const auto single = scope.registers.find(name); single != scope.registers.end())
      return use_register(single->second, 0, registers);
    if (const auto variable = scope.variables.find(name); variable != scope.variables.end())
      return {.kind = variable->second.kind, .index = variable->second.index};
  }
  if (is_special_register(name)) return {.kind = Operand::Kind::special, .name = std::string(name)};
  return {.kind = unresolved, .index = open_.back().id, .name = std::string(name)};
}

Operand Names::use_address(std::string_view name) {
  for (const Scope& scope : open_ | std::views::reverse) {
    const auto variable = scope.variables.find(name);
    if (variable != scope.variables.end() && variable->second.kind == Operand::Kind::module_variable)
      return {.kind = Operand::Kind::module_variable, .index = variable->second.index};
  }
  first_uses_.emplace(name, lexer_.line());
  // With no scope, the name cannot turn out to be a label.
  return {.kind = unresolved, .index = none, .name = std::string(name)};
}

Operand Names::use_register(Registers& declared, int number, std::vector<Type>& registers) {
  const auto [entry, is_new] = declared.used.try_emplace(number, static_cast<int>(registers.size()));
  if (is_new) registers.insert(registers.end(), declared.width, declared.type);
  if (declared.width == 1) return {.kind = Operand::Kind::reg, .index = entry->second};
  std::vector<Operand> parts(declared.width);
  for (int part = 0; part < declared.width; ++part)
    parts[part] = {.kind = Operand::Kind::reg, .index = entry->second + part};
  return {.kind = Operand::Kind::vector, .parts = Parts(std::move(parts))};
}

int Names::find_label(std::string_view name, int scope) const {
  for (; scope != none; scope = parents_[scope]) {
    if (const auto found = labels_.find({scope, name}); found != labels_.end()) return found->second;
  }
  return none;
}

// NOLINTNEXTLINE(misc-no-recursion): operands are nested no more than most_depth deep
void Names::resolve(Operand& operand, int line) const {
  if (!operand.parts.empty()) {
    std::vector parts(operand.parts.begin(), operand.parts.end());
    for (Operand& part : parts) resolve(part, line);
    operand.parts = Parts(std::move(parts));
  }
  if (operand.kind != unresolved) return;
  operand.index = find_label(operand.name, operand.index);
  if (operand.index == none) {
    const auto found = module_.find(operand.name);
    if (found == module_.end()) fail_at(line, in_quotes(operand.name) + " is not declared");
    operand.kind = found->second.kind;
    operand.index = found->second.index;
  }
  operand.name = std::string();
}

void Names::resolve(Module& module) const {
  for (Variable& variable : module.variables) {
    for (Relocation& relocation : variable.relocations) {
      if (relocation.target.kind == unresolved) resolve(relocation.target, first_uses_.at(relocation.target.name));
    }
  }
  for (Function& function : module.functions) {
    for (Instruction& instruction : function.instructions) {
      for (Operand& operand : instruction.operands) resolve(operand, instruction.ptx_line);
    }
  }
  for (const BranchTarget& target : branch_targets_) {
    const int label = find_label(target.name, target.scope);
    if (label == none) fail_at(target.line, in_quotes(target.name) + " is not a label");
    module.functions[target.function].labels[target.list].table.push_back(label);
  }
}

void Names::fail_as_repeated(std::string_view name) const { lexer_.fail(in_quotes(name) + " is declared twice"); }

}  // namespace warpscope::ptx
