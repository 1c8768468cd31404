#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"
#include "ptx/names.hpp"

namespace warpscope::ptx {

// ".f32"
std::optional<Type> type_named(std::string_view dotted);
std::string_view dotted_name(Type type);

// Reads the declarations of variables and registers, with their initial values.
class DeclarationReader {
 public:
  DeclarationReader(Lexer& lexer, Names& names, Module& module) : lexer_(lexer), names_(names), module_(module) {}

  [[nodiscard]] bool at_declaration() const;
  // Reads up to the semicolon. `function` is null at the top level.
  void read_statement(Function* function, bool is_extern);
  Operand read_parameter(Function& function);

 private:
  // What comes before the names: ".shared .align 16 .v4 .f32".
  struct Head {
    std::optional<Space> space;  // nothing for registers
    Type type = Type::b8;
    int width = 1;
    int alignment = 1;
  };

  Head read_head();
  int read_alignment();
  void read_register(const Head& head, std::string_view name);
  Variable read_variable(const Head& head, std::string_view name);
  void add_to_module(std::string_view name, Variable variable);
  void add_to_function(std::string_view name, Variable variable, Function& function);

  Lexer& lexer_;
  Names& names_;
  Module& module_;
  std::int64_t initial_bytes_ = 0;  // of all variables so far
};

}  // namespace warpscope::ptx
