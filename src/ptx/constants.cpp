#include "ptx/constants.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>

namespace warpscope::ptx {
namespace {

constexpr std::string_view warp_size_name = "WARP_SZ";

Operand constant_of(Operand::Kind kind, std::uint64_t bits) {
  return {.kind = kind, .value = static_cast<std::int64_t>(bits)};
}

template <typename Number, typename Format>
bool parse_whole(std::string_view text, Number& number, Format format) {
  const char* const end = std::to_address(text.end());
  const std::from_chars_result result = std::from_chars(std::to_address(text.begin()), end, number, format);
  return result.ec == std::errc{} && result.ptr == end;
}

std::optional<Operand> parse_number(std::string_view text) {
  const auto digits = [](Operand::Kind kind, std::string_view part, int base) {
    std::uint64_t bits = 0;
    return parse_whole(part, bits, base) ? std::optional(constant_of(kind, bits)) : std::nullopt;
  };
  const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | ' ' : 0;  // in lower case
  if (prefix == 'f' && text.size() == 10) return digits(Operand::Kind::f32, text.substr(2), 16);
  if (prefix == 'd' && text.size() == 18) return digits(Operand::Kind::f64, text.substr(2), 16);
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double real = 0;
    if (!parse_whole(text, real, std::chars_format::general)) return std::nullopt;
    return constant_of(Operand::Kind::f64, std::bit_cast<std::uint64_t>(real));
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  if (prefix == 'x' || prefix == 'b') return digits(Operand::Kind::integer, text.substr(2), prefix == 'x' ? 16 : 2);
  return digits(Operand::Kind::integer, text, text[0] == '0' ? 8 : 10);
}

Operand read_number(Lexer& lexer, std::string_view what) {
  const std::string_view text = lexer.expect(Token::Kind::number, what);
  const std::optional<Operand> number = parse_number(text);
  if (!number) lexer.fail(in_quotes(text) + " is not a number of at most 64 bits");
  return *number;
}

// Unsigned, so that arithmetic wraps round.
std::uint64_t integer_bits(const Lexer& lexer, const Operand& constant) {
  if (constant.kind != Operand::Kind::integer) lexer.fail("expected an integer, but found a floating-point number");
  return static_cast<std::uint64_t>(constant.value);
}

Operand negative_of(const Operand& constant) {
  const auto bits = static_cast<std::uint64_t>(constant.value);
  if (constant.kind == Operand::Kind::integer) return constant_of(constant.kind, -bits);
  return constant_of(constant.kind, bits ^ (std::uint64_t{1} << (constant.kind == Operand::Kind::f32 ? 31 : 63)));
}

// How tightly a binary operator binds. 0 for any other token.
int precedence_of(const Token& token) {
  if (token.kind != Token::Kind::punctuation) return 0;
  switch (token.text.front()) {
    case '|': return 1;
    case '^': return 2;
    case '&': return 3;
    case '<':
    case '>': return token.text.size() == 2 ? 4 : 0;
    case '+':
    case '-': return 5;
    case '*':
    case '/': return 6;
    default: return 0;
  }
}

std::uint64_t apply_operator(const Lexer& lexer, char operation, std::uint64_t left, std::uint64_t right) {
  const auto signed_left = static_cast<std::int64_t>(left);
  const auto signed_right = static_cast<std::int64_t>(right);
  switch (operation) {
    case '|': return left | right;
    case '^': return left ^ right;
    case '&': return left & right;
    case '<': return left << (right % 64);
    case '>': return signed_left >> (right % 64);
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    default:
      if (right == 0) lexer.fail("a constant is divided by zero");
      return signed_right == -1 ? -left : signed_left / signed_right;
  }
}

// NOLINTBEGIN(misc-no-recursion): check_depth() bounds it
Operand read_expression(Lexer& lexer, int least_precedence, int depth);

Operand read_factor(Lexer& lexer, int depth) {
  lexer.check_depth(depth);
  if (lexer.at(Token::Kind::number)) return read_number(lexer, "a number");
  if (lexer.accept(warp_size_name)) return constant_of(Operand::Kind::integer, 32);
  if (lexer.accept("+")) return read_factor(lexer, depth + 1);
  if (lexer.accept("-")) return negative_of(read_factor(lexer, depth + 1));
  if (lexer.accept("~"))
    return constant_of(Operand::Kind::integer, ~integer_bits(lexer, read_factor(lexer, depth + 1)));
  if (!lexer.accept("(")) lexer.fail_expecting("a value");
  Operand inner = read_expression(lexer, 1, depth + 1);
  lexer.expect(")");
  return inner;
}

Operand read_expression(Lexer& lexer, int least_precedence, int depth) {
  Operand left = read_factor(lexer, depth);
  while (precedence_of(lexer.next()) >= least_precedence) {
    const int precedence = precedence_of(lexer.next());
    const char operation = lexer.take().front();
    const std::uint64_t right = integer_bits(lexer, read_expression(lexer, precedence + 1, depth + 1));
    left = constant_of(Operand::Kind::integer, apply_operator(lexer, operation, integer_bits(lexer, left), right));
  }
  return left;
}
// NOLINTEND(misc-no-recursion)

}  // namespace

bool at_symbol(const Lexer& lexer) { return lexer.at(Token::Kind::name) && !lexer.at(warp_size_name); }

Operand read_constant(Lexer& lexer) { return read_expression(lexer, 1, 0); }

std::int64_t read_offset(Lexer& lexer) {
  if (!lexer.at("+") && !lexer.at("-")) return 0;
  return static_cast<std::int64_t>(integer_bits(lexer, read_constant(lexer)));
}

std::int64_t read_count(Lexer& lexer, std::string_view what, std::int64_t least, std::int64_t most) {
  const Operand number = read_number(lexer, what);
  if (number.kind != Operand::Kind::integer || number.value < least || number.value > most)
    lexer.fail(fmt::format("{} must be a whole number from {} to {}", what, least, most));
  return number.value;
}

}  // namespace warpscope::ptx
