#include "workloads/life/io/pattern_text.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace warpscope::life {

PatternText::PatternText(TextReader& reader) : reader_(reader) {
  while (opening_.size() < opening_bytes && reader.peek() != TextReader::end_of_file) {
    opening_ += static_cast<char>(reader.get());
  }
}

bool PatternText::skip_to_text() {
  while (is_blank(peek()) || peek() == '\n') get();
  return peek() != TextReader::end_of_file;
}

std::string PatternText::rest_of_line() {
  std::string line;
  while (!at_line_end()) {
    if (line.size() == TextReader::longest_line) throw error("this line is longer than the limit of 1 MiB");
    line += static_cast<char>(get());
  }
  return line;
}

std::string PatternText::place() const { return fmt::format("{}:{}", name(), line_); }

BadInput PatternText::error(std::string_view cause) const { return BadInput{fmt::format("{}: {}", place(), cause)}; }

std::string_view take_word(std::string_view& text) {
  text = trim(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(word.size());
  return word;
}

std::string show_character(int character) {
  if (character > ' ' && character <= '~') return quote(std::string(1, static_cast<char>(character)));
  return fmt::format("the byte 0x{:02x}", character & 0xff);
}

}  // namespace warpscope::life
