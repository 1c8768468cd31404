#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/program.hpp"

// The numbers at a program's file scope, which the window offers as controls.
namespace warpscope::program {

// A #define, or a constexpr or const variable, whose value is a literal or a product or shift of literals.
struct Constant {
  std::string name;
  double value = 0;
  bool is_whole = true;
  std::string comment;  // the one at the end of its line
  // Where its value is written, and the suffix that gives that its type.
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string suffix;
};

using ConstantValues = std::map<std::string, double>;

// In the order of the text. `definitions` are the macros that the compiler is given.
std::vector<Constant> constants_in(std::string_view text, const std::vector<std::string>& definitions);

// The text with these values in place of its own. No line moves.
std::string with_values(std::string text, const ConstantValues& values, const std::vector<std::string>& definitions);

// The macros that a program is built with.
std::vector<std::string> definitions_of(const inspect::Program& program, const inspect::Options& options);

// "32", "0.25"
std::string value_text(double value);

// The next value that is worth trying, above or below. A power of two from 4 up is doubled or halved.
double next_value(const Constant& constant, double value, bool up);

}  // namespace warpscope::program
