#include "ptx/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "ptx/limits.hpp"

namespace warpscope::ptx {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_octal(char c) { return c >= '0' && c <= '7'; }

constexpr bool is_in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

std::size_t end_of_word(std::string_view text, std::size_t at) {
  while (at < text.size() && is_in_word(text[at])) ++at;
  return at;
}

std::size_t end_of_dotted(std::string_view text) {
  std::size_t end = end_of_word(text, 1);
  while (text.substr(end).starts_with("::")) end = end_of_word(text, end + 2);
  return end;
}

std::size_t end_of_number(std::string_view text) {
  std::size_t end = end_of_word(text, 1);
  if (text.substr(end).starts_with('.')) end = end_of_word(text, end + 1);
  // The sign in 1e-3 belongs to the number, but not the one in 0x1e-3.
  const bool has_exponent = text.find_first_not_of("0123456789.") == end - 1 && (text[end - 1] | ' ') == 'e';
  const bool has_sign = end < text.size() && (text[end] == '-' || text[end] == '+');
  return has_exponent && has_sign ? end_of_word(text, end + 1) : end;
}

std::size_t end_of_string(std::string_view text, int line) {
  for (std::size_t at = 1; at < text.size() && text[at] != '\n'; ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\\') ++at;
  }
  fail_at(line, "a string has no end");
}

// Takes what follows a backslash off the text, and returns the character that it stands for.
char take_escape(std::string_view& text) {
  int code = 0;
  std::size_t digits = 0;
  for (; digits < std::min<std::size_t>(3, text.size()) && is_octal(text[digits]); ++digits)
    code = code * 8 + (text[digits] - '0');
  const char letter = text.front();
  text.remove_prefix(std::max<std::size_t>(digits, 1));
  if (digits > 0) return static_cast<char>(code);
  const std::size_t control = std::string_view("bfnrt").find(letter);
  return control == std::string_view::npos ? letter : "\b\f\n\r\t"[control];
}

}  // namespace

void fail_at(int line, std::string_view problem) { throw BadInput(fmt::format("PTX line {}: {}", line, problem)); }

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("'{}{}'", text.substr(0, longest), text.size() > longest ? "..." : "");
}

Lexer::Lexer(std::string_view text) : rest_(text) {
  if (std::ssize(text) > most_text_bytes)
    throw BadInput(fmt::format("the PTX is longer than the limit of {} MiB", most_text_bytes >> 20));
  // NVRTC and fat binaries pad the text with zeros.
  while (rest_.ends_with('\0')) rest_.remove_suffix(1);
  scan();
}

std::string_view Lexer::take() {
  const Token taken = next_;
  line_ = taken.line;
  scan();
  return taken.text;
}

bool Lexer::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) fail_expecting(in_quotes(text));
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail_expecting(what);
  return take();
}

std::string Lexer::expect_string() {
  std::string_view text = expect(Token::Kind::string, "a string");
  text = text.substr(1, text.size() - 2);
  std::string plain;
  while (!text.empty()) {
    const char first = text.front();
    text.remove_prefix(1);
    plain += first == '\\' ? take_escape(text) : first;
  }
  return plain;
}

void Lexer::skip_past(std::string_view text) {
  while (!at(text) && !at(Token::Kind::end)) take();
  expect(text);
}

void Lexer::count_item() {
  if (++items_ > most_items)
    fail(fmt::format("the module has more than {} instructions, operands and names together", most_items));
}

void Lexer::check_depth(int depth) const {
  if (depth > most_depth) fail(fmt::format("this is nested more than {} deep", most_depth));
}

void Lexer::fail_expecting(std::string_view what) const {
  const std::string found = at(Token::Kind::end) ? "the end of the text" : in_quotes(next_.text);
  fail_at(next_.line, fmt::format("expected {}, but found {}", what, found));
}

void Lexer::skip_blanks() {
  while (!rest_.empty()) {
    const char first = rest_.front();
    if (first == ' ' || (first >= '\t' && first <= '\r')) {
      if (first == '\n') ++next_.line;
      rest_.remove_prefix(1);
    } else if (rest_.starts_with("//")) {
      rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    } else if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) fail_at(next_.line, "a comment has no end");
      next_.line += static_cast<int>(std::ranges::count(rest_.substr(0, end), '\n'));
      rest_.remove_prefix(end + 2);
    } else {
      return;
    }
  }
}

void Lexer::scan() {
  const auto cut = [this](Token::Kind kind, std::size_t length) {
    next_.kind = kind;
    next_.text = rest_.substr(0, length);
    rest_.remove_prefix(length);
  };
  skip_blanks();
  if (rest_.empty()) {
    cut(Token::Kind::end, 0);
  } else if (const char first = rest_.front(); is_digit(first)) {
    cut(Token::Kind::number, end_of_number(rest_));
  } else if (is_in_word(first) || first == '%') {
    cut(Token::Kind::name, end_of_word(rest_, 1));
  } else if (first == '.') {
    cut(Token::Kind::dotted, end_of_dotted(rest_));
  } else if (first == '"') {
    cut(Token::Kind::string, end_of_string(rest_, next_.line));
  } else if (first > ' ' && first <= '~') {
    cut(Token::Kind::punctuation, rest_.starts_with("<<") || rest_.starts_with(">>") ? 2 : 1);
  } else {
    fail_at(next_.line, fmt::format("the byte {:#04x} cannot be part of PTX", static_cast<unsigned char>(first)));
  }
}

}  // namespace warpscope::ptx
