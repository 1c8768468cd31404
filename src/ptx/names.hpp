#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace warpscope::ptx {

// What the names of a module stand for.
//
// Registers and a function's variables are declared before their use, so they are looked up at once. Labels and the
// module's own variables and functions may be declared later. An operand that names one of these keeps the name, until
// resolve() looks it up at the end of the text.
class Names {
 public:
  explicit Names(Lexer& lexer) : lexer_(lexer) {}

  void open_scope();
  void close_scope() { open_.pop_back(); }
  [[nodiscard]] int depth() const { return static_cast<int>(open_.size()); }

  // With a `count`, this is the range NAME<count>. `width` is 2 or 4 for a vector register, and else 1.
  void declare_register(std::string_view name, Type type, int width, std::optional<int> count);
  void declare_in_scope(std::string_view name, Operand::Kind kind, int index);
  void declare_label(std::string_view name, int index);
  // Adds an entry to a .branchtargets list. Both numbers are indices: in Module::functions and in Function::labels.
  void add_branch_target(int function, int list, std::string_view name);

  // Replaces what the name stood for.
  void declare_in_module(std::string_view name, Operand::Kind kind, int index) { module_[name] = {kind, index}; }
  // The index of a variable or a function of the module, or `none`. Throws if the name stands for the other kind.
  [[nodiscard]] int find_in_module(std::string_view name, Operand::Kind kind) const;

  // The operand that a name stands for. A register is added to `registers` when it is first used.
  Operand use(std::string_view name, std::vector<Type>& registers);
  // The same, for a name in an initial value.
  Operand use_address(std::string_view name);

  void resolve(Module& module) const;

 private:
  struct Symbol {
    Operand::Kind kind = Operand::Kind::reg;
    int index = none;
  };

  // One register, or a range of them.
  struct Registers {
    Type type = Type::b32;
    int width = 1;
    int count = 1;
    std::unordered_map<int, int> used;  // from a number in the range to an index in Function::registers
  };

  struct Scope {
    int id = 0;
    std::unordered_map<std::string_view, Symbol> variables;
    std::unordered_map<std::string_view, Registers> registers;
    std::unordered_map<std::string_view, Registers> ranges;
  };

  struct BranchTarget {
    int function = 0;
    int list = 0;
    int scope = 0;
    int line = 0;
    std::string_view name;
  };

  static Operand use_register(Registers& declared, int number, std::vector<Type>& registers);
  [[nodiscard]] int find_label(std::string_view name, int scope) const;
  void resolve(Operand& operand, int line) const;
  [[noreturn]] void fail_as_repeated(std::string_view name) const;

  Lexer& lexer_;
  std::vector<Scope> open_;
  std::vector<int> parents_;                                // for each scope's id, that of the scope around it
  std::map<std::pair<int, std::string_view>, int> labels_;  // by their scopes' ids
  std::vector<BranchTarget> branch_targets_;
  std::unordered_map<std::string_view, Symbol> module_;
  std::unordered_map<std::string_view, int> first_uses_;  // the lines of the names in initial values, for errors
};

}  // namespace warpscope::ptx
