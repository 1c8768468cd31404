#pragma once

#include <string>
#include <string_view>

#include "core/files/text_reader.hpp"

namespace warpscope::life {

// A text whose first 64 KiB can be inspected before it is parsed, to tell its format, even if it comes from a pipe.
// Outside comments, the special spaces that forums put into text read as plain ones, and invisible ones are dropped.
class PatternText {
 public:
  static constexpr std::size_t opening_bytes = 1 << 16;

  explicit PatternText(TextReader& reader);

  // It is valid until the text is read.
  [[nodiscard]] std::string_view opening() const { return piece_; }

  int peek() {
    return taken_ < piece_.size() || read_piece() ? static_cast<unsigned char>(piece_[taken_])
                                                  : TextReader::end_of_file;
  }
  int get() {
    const int character = peek();
    if (character != TextReader::end_of_file) ++taken_;
    if (character == '\n') ++line_;
    return character;
  }
  bool at_line_end() { return peek() == '\n' || peek() == TextReader::end_of_file; }

  // For a parser that takes many characters at once. ahead() returns the next `bytes` characters, or all that are left,
  // and is valid until the text is read. skip() takes some of them, which hold `lines` line ends.
  std::string_view ahead(std::size_t bytes);
  void skip(std::size_t bytes, std::int64_t lines) {
    taken_ += bytes;
    line_ += lines;
  }
  // How many characters have been read.
  [[nodiscard]] std::size_t offset() const { return before_piece_ + taken_; }

  // Skips blanks and line ends. Returns false at the end of the file.
  bool skip_to_text();
  // These four are as in TextReader.
  std::string rest_of_line();
  [[nodiscard]] const std::string& name() const { return reader_.name(); }
  [[nodiscard]] std::string place() const;
  [[nodiscard]] BadInput error(std::string_view cause) const;

 private:
  bool read_piece() { return !ahead(opening_bytes).empty(); }
  bool add_plain_stretch(std::size_t most);
  void add_character();
  void add_wide_character(int first_byte);

  TextReader& reader_;
  std::string piece_;
  int first_of_line_ = 0;  // the first character that is not blank on the line that is being added, or 0
  std::size_t before_piece_ = 0;
  std::size_t taken_ = 0;
  std::int64_t line_ = 1;
};

constexpr bool is_blank(int character) { return character == ' ' || character == '\t'; }
constexpr bool is_digit(int character) { return character >= '0' && character <= '9'; }

// Takes the first word off the text. Empty if there is none.
std::string_view take_word(std::string_view& text);

// Describes a character for a message: in quotes if it is printable, and otherwise as a byte's value.
std::string show_character(int character);

}  // namespace warpscope::life
