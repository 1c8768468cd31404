#include "ui/widgets/syntax.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "ui/widgets/theme.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

constexpr std::string_view keywords =
    " alignas asm auto bool break case catch char class const constexpr continue decltype default delete do double "
    "else enum "
    "explicit extern false final float for friend if inline int long namespace new noexcept nullptr operator override "
    "private "
    "protected public reinterpret_cast return short sizeof static static_assert static_cast struct switch template "
    "this throw "
    "true try typename unsigned using virtual void volatile while #include #pragma #define #if #ifdef #else #endif ";
constexpr std::string_view cuda_words = " blockDim blockIdx dim3 gridDim HOST_DEVICE threadIdx thrust cub warpSize ";

bool in_word(char character) { return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_'; }

Token::Kind kind_of_word(std::string_view word) {
  const std::string spaced = ' ' + std::string(word) + ' ';
  if (std::isdigit(static_cast<unsigned char>(word.front())) != 0) return Token::Kind::literal;
  if (word.starts_with("__") || word.starts_with("atomic") || cuda_words.find(spaced) != std::string_view::npos)
    return Token::Kind::cuda;
  return keywords.find(spaced) != std::string_view::npos ? Token::Kind::keyword : Token::Kind::plain;
}

// Returns the first token of `rest`, the unread part of a line. `in_comment` carries a block comment from one line to
// the next.
Token next_token(std::string_view rest, bool& in_comment) {
  if (in_comment || rest.starts_with("/*")) {
    const std::size_t end = rest.find("*/", in_comment ? 0 : 2);
    in_comment = end == std::string_view::npos;
    return {in_comment ? rest : rest.substr(0, end + 2), Token::Kind::comment};
  }
  if (rest.starts_with("//")) return {rest, Token::Kind::comment};
  if (rest.starts_with("<<<") || rest.starts_with(">>>(")) return {rest.substr(0, 3), Token::Kind::cuda};
  std::size_t end = 1;
  if (rest.front() == '"' || rest.front() == '\'') {
    while (end < rest.size() && rest[end] != rest.front()) end += rest[end] == '\\' ? 2 : 1;
    return {rest.substr(0, end + 1), Token::Kind::literal};
  }
  if (!in_word(rest.front()) && rest.front() != '#') return {rest.substr(0, 1)};
  const bool number = std::isdigit(static_cast<unsigned char>(rest.front())) != 0;
  while (end < rest.size() && (in_word(rest[end]) || (number && (rest[end] == '.' || rest[end] == '\'')))) ++end;
  return {rest.substr(0, end), kind_of_word(rest.substr(0, end))};
}

// The tokens of `line` within `part`, which is a stretch of its text.
std::vector<Token> tokens_within(const std::vector<Token>& line, std::string_view part) {
  std::vector<Token> tokens;
  for (const Token& token : line) {
    const auto* const begin = std::max(token.text.begin(), part.begin());
    const auto* const end = std::min(token.text.end(), part.end());
    if (begin < end) tokens.push_back({{begin, end}, token.kind});
  }
  return tokens;
}

}  // namespace

std::vector<std::vector<Token>> tokenise(std::string_view code) {
  std::vector<std::vector<Token>> lines;
  for (bool in_comment = false; !code.empty();) {
    std::string_view rest = code.substr(0, code.find('\n'));
    code.remove_prefix(std::min(rest.size() + 1, code.size()));
    std::vector<Token>& line = lines.emplace_back();
    while (!rest.empty()) {
      const Token token = next_token(rest, in_comment);
      rest.remove_prefix(token.text.size());
      if (!line.empty() && line.back().kind == token.kind) {
        line.back().text = {line.back().text.begin(), token.text.end()};
      } else {
        line.push_back(token);
      }
    }
  }
  return lines;
}

std::vector<WrappedRow> wrap(const std::vector<Token>& line, std::size_t columns) {
  if (line.empty()) return {{}};
  std::string_view rest(line.front().text.begin(), line.back().text.end());
  const auto first_word = [&] { return std::min(rest.find_first_not_of(' '), rest.size()); };
  const std::size_t hanging_indent = std::min(first_word() + 4, columns * 2 / 3);
  std::vector<WrappedRow> rows;
  for (std::size_t indent = 0; !rest.empty(); indent = hanging_indent) {
    std::size_t end = rest.size();
    if (indent + end > columns) {
      end = rest.rfind(' ', columns - indent);
      if (end == std::string_view::npos || end < first_word())
        end = std::min(rest.find(' ', first_word()), rest.size());
    }
    rows.push_back({indent, tokens_within(line, rest.substr(0, end))});
    rest.remove_prefix(end);
    rest.remove_prefix(first_word());
  }
  return rows;
}

void draw_tokens(const std::vector<Token>& tokens) {
  for (const Token& token : tokens) {
    ImGui::SameLine();
    label(token.text, colour_of(token.kind), Font::code);
  }
}

Pixel colour_of(Token::Kind kind) {
  constexpr std::array by_kind{colours::text, colours::keyword, colours::cuda, colours::literal, colours::comment};
  return by_kind.at(static_cast<std::size_t>(kind));
}

}  // namespace warpscope::ui
