#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "inspect/report.hpp"

namespace warpscope::cli {

struct TextStyle {
  std::size_t columns = 100;
  bool coloured = false;
};

// The style that suits standard output.
TextStyle style_of_terminal();

// The numbers are the terminal's own codes.
enum class Ink { plain = 0, bold = 1, faint = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

// The text in that ink, and with no control character of its own.
std::string paint(const TextStyle& style, Ink ink, const std::string& text);

// A text that is too wide ends in an ellipsis.
std::string cut_to(std::size_t columns, std::string text);

// Lays out headings, paragraphs and quoted source within the terminal's width.
class Page {
 public:
  explicit Page(const TextStyle& style) : style_(style) {}

  [[nodiscard]] std::size_t columns() const { return style_.columns; }
  [[nodiscard]] std::string in(Ink ink, const std::string& text) const { return paint(style_, ink, text); }
  [[nodiscard]] std::string text() && { return std::move(text_); }

  void line(const std::string& text = {}) { text_ += text + '\n'; }
  void heading(const std::string& title);
  void paragraph(std::size_t indent, const std::string& text, Ink ink = Ink::plain);
  // Each place's name and source, and below them its note in its own ink.
  void quote(const std::vector<inspect::Place>& places, const std::vector<Ink>& inks);

 private:
  // The first line starts with `first_margin`, and the others with as many spaces as it has columns.
  void wrap(const std::string& first_margin, std::size_t margin_columns, const std::string& text, Ink ink);

  TextStyle style_;
  std::string text_;
};

}  // namespace warpscope::cli
