#include "user_code/contract/comments.hpp"

#include <algorithm>
#include <cctype>

namespace warpscope::user_code {
namespace {

std::size_t length_through(std::string_view text, std::string_view end, std::size_t from) {
  return std::min(std::min(text.find(end, from), text.size()) + end.size(), text.size());
}

// 0 if the text starts with neither.
std::size_t length_of_comment_or_literal(std::string_view text, char before) {
  if (text.starts_with("//")) return length_through(text, "\n", 2);
  if (text.starts_with("/*")) return length_through(text, "*/", 2);
  const char quote_mark = text.front();
  if (quote_mark == '"' && before == 'R')
    return length_through(text, ')' + std::string(text.substr(1, text.find('(') - 1)) + '"', 1);
  const bool separates_digits = std::isalnum(static_cast<unsigned char>(before)) != 0;
  if (quote_mark != '"' && (quote_mark != '\'' || separates_digits)) return 0;
  std::size_t end = 1;
  while (end < text.size() && text[end] != quote_mark && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

}  // namespace

void blank(std::span<char> text) {
  std::ranges::replace_if(text, [](char letter) { return letter != '\n'; }, ' ');
}

std::string without_comments_or_literals(std::string_view text) {
  std::string code(text);
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = length_of_comment_or_literal(text.substr(at), at == 0 ? ' ' : text[at - 1]);
    blank(std::span(code).subspan(at, length));
    at += std::max<std::size_t>(length, 1);
  }
  return code;
}

}  // namespace warpscope::user_code
