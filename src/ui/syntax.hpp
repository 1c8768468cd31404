#pragma once

#include <string_view>
#include <vector>

namespace warpscope::ui {

struct Token {
  enum class Kind { plain, keyword, cuda, literal, comment };
  std::string_view text;
  Kind kind = Kind::plain;
};

// Cuts CUDA C++ into lines of tokens, for colouring. A line's tokens hold all its text.
std::vector<std::vector<Token>> tokenise(std::string_view code);

}  // namespace warpscope::ui
