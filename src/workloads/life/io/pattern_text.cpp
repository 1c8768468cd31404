#include "workloads/life/io/pattern_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "core/text.hpp"

namespace warpscope::life {

PatternText::PatternText(TextReader& reader) : reader_(reader) { read_piece(); }

std::string_view PatternText::ahead(std::size_t bytes) {
  if (piece_.size() - taken_ < bytes && reader_.peek() != TextReader::end_of_file) {
    piece_.erase(0, taken_);
    before_piece_ += std::exchange(taken_, 0);
    while (piece_.size() < bytes && reader_.peek() != TextReader::end_of_file) {
      if (!add_plain_stretch(bytes - piece_.size())) add_character();
    }
  }
  return std::string_view(piece_).substr(taken_, bytes);
}

// Copies ASCII text that has no carriage return, which is far quicker than a character at a time. Returns false if the
// next character is not such text.
bool PatternText::add_plain_stretch(std::size_t most) {
  constexpr std::size_t longest_stretch = 2048;
  std::string_view stretch = reader_.buffered().substr(0, std::min(most, longest_stretch));
  stretch = stretch.substr(0, stretch.find('\r'));
  const auto is_wide = [](char byte) { return (byte & 0x80) != 0; };
  const auto either = [](char a, char b) { return static_cast<char>(a | b); };
  if (stretch.empty() || is_wide(stretch.front())) return false;
  if (is_wide(std::accumulate(stretch.begin(), stretch.end(), '\0', either)))
    stretch = {stretch.begin(), std::ranges::find_if(stretch, is_wide)};
  piece_ += stretch;
  // A narrow count lets the compiler compare many characters at once.
  std::uint16_t lines = 0;
  for (const char character : stretch) lines = static_cast<std::uint16_t>(lines + (character == '\n' ? 1 : 0));

  if (lines > 0) first_of_line_ = 0;
  const std::string_view last_line = stretch.substr(stretch.rfind('\n') + 1);
  const auto* first = std::ranges::find_if(last_line, [](char character) { return character > ' '; });
  if (first_of_line_ == 0 && first != last_line.end()) first_of_line_ = static_cast<unsigned char>(*first);
  reader_.skip(stretch.size(), lines);
  return true;
}

void PatternText::add_character() {
  const int character = reader_.get();
  if (character >= 0xc2 && first_of_line_ != '#' && first_of_line_ != '!') {
    add_wide_character(character);
    return;
  }
  piece_ += static_cast<char>(character);
  if (character == '\n') first_of_line_ = 0;
  if (first_of_line_ == 0 && character > ' ') first_of_line_ = character;
}

void PatternText::add_wide_character(int first_byte) {
  std::string character(1, static_cast<char>(first_byte));
  while (character.size() < 3 && (reader_.peek() & 0xc0) == 0x80) character += static_cast<char>(reader_.get());
  if (is_listed(" \u00a0 \u2002 \u2003 \u2007 \u2009 \u202f \u3000 ", character)) {
    piece_ += ' ';
  } else if (!is_listed(" \u00ad \u200b \u200c \u200d \u200e \u200f \u2060 \ufeff ", character)) {
    piece_ += character;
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
