#pragma once

#include <string_view>
#include <vector>

#include "core/colour.hpp"

namespace warpscope::ui {

struct Token {
  enum class Kind { plain, keyword, cuda, literal, comment };
  std::string_view text;
  Kind kind = Kind::plain;
};

// Cuts CUDA C++ into lines of tokens, for colouring. A line's tokens hold all its text.
std::vector<std::vector<Token>> tokenise(std::string_view code);

Pixel colour_of(Token::Kind kind);

}  // namespace warpscope::ui
