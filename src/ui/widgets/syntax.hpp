#pragma once

#include <string_view>
#include <vector>

#include "core/colour.hpp"

namespace warpscope::ui {

// A stretch of one line of source code that has one colour.
struct Token {
  enum class Kind { plain, keyword, cuda, literal, comment };
  std::string_view text;
  Kind kind = Kind::plain;
};

// Splits CUDA C++ into lines of tokens, for syntax colouring. A line's tokens cover all its text, spaces included. They
// point into `code`, which must outlive them.
std::vector<std::vector<Token>> tokenise(std::string_view code);

// One row on the screen of a line that may take several.
struct WrappedRow {
  std::size_t indent = 0;  // spaces to put before the row; 0 for the first, whose tokens hold the line's indent
  std::vector<Token> tokens;
};

// Breaks a line at spaces into rows of at most `columns` characters. A word that is longer than that stays whole. There
// is always at least one row.
std::vector<WrappedRow> wrap(const std::vector<Token>& line, std::size_t columns);

Pixel colour_of(Token::Kind kind);

// Draws a line's tokens after the last item, on its line.
void draw_tokens(const std::vector<Token>& tokens);

}  // namespace warpscope::ui
