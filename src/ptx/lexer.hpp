#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warpscope::ptx {

struct Token {
  enum class Kind : std::uint8_t {
    name,    // %r1, $L__BB0_2, add
    dotted,  // a directive, a modifier or a type: .reg, .L2::128B, .f32
    number,
    string,  // with its quotation marks
    punctuation,
    end,
  };

  Kind kind = Kind::end;
  std::string_view text;
  int line = 1;
};

// Throws BadInput.
[[noreturn]] void fail_at(int line, std::string_view problem);

// The text in quotation marks, cut short if it is long.
std::string in_quotes(std::string_view text);

// Splits PTX into tokens, without its comments. The text must outlive the tokens.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  [[nodiscard]] const Token& next() const { return next_; }
  [[nodiscard]] bool at(std::string_view text) const { return next_.text == text; }
  [[nodiscard]] bool at(Token::Kind kind) const { return next_.kind == kind; }
  // The line of the token that was taken last.
  [[nodiscard]] int line() const { return line_; }

  std::string_view take();
  // Takes the next token if it is this one.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  // `what` names the token for the error: "a label".
  std::string_view expect(Token::Kind kind, std::string_view what);
  // Takes a string, and replaces its escapes.
  std::string expect_string();
  void skip_past(std::string_view text);

  // The reader calls these for all that it stores and wherever it nests. They throw at the limits.
  void count_item();
  void check_depth(int depth) const;

  [[noreturn]] void fail(std::string_view problem) const { fail_at(line_, problem); }
  [[noreturn]] void fail_expecting(std::string_view what) const;

 private:
  void skip_blanks();
  void scan();

  std::string_view rest_;
  Token next_;
  int line_ = 1;
  int items_ = 0;
};

}  // namespace warpscope::ptx
