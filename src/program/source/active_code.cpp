#include "program/source/active_code.hpp"

#include <map>
#include <optional>
#include <regex>
#include <span>

#include "core/text.hpp"
#include "user_code/contract/comments.hpp"

namespace warpscope::program {
namespace {

// Follows #if and its kin, line by line.
class Conditionals {
 public:
  explicit Conditionals(const std::vector<std::string>& definitions) {
    for (const std::string& each : definitions) {
      const std::size_t equals = each.find('=');
      macros_[each.substr(0, equals)] = equals == std::string::npos ? "1" : each.substr(equals + 1);
    }
  }

  [[nodiscard]] bool is_active() const { return std::ranges::all_of(open_, &Branch::is_active); }

  void follow(const std::string& directive, const std::string& name, const std::string& rest) {
    if (directive.starts_with("if")) open_.emplace_back();
    if (directive == "define" && is_active()) macros_[name] = rest;
    if (directive == "undef" && is_active()) macros_.erase(name);
    if (open_.empty()) return;
    if (directive == "if" || directive == "elif") enter(judge(name + rest));
    if (directive == "ifdef" || directive == "ifndef")
      enter(judge((directive == "ifdef" ? "defined " : "!defined ") + name));
    if (directive == "else") enter(true);
    if (directive == "endif") open_.pop_back();
  }

 private:
  struct Branch {
    bool is_active = true;
    bool is_settled = false;  // this branch or an earlier one is surely taken
  };

  void enter(std::optional<bool> condition) {
    Branch& branch = open_.back();
    branch = {!branch.is_settled && condition.value_or(true), branch.is_settled || condition.value_or(false)};
  }

  [[nodiscard]] std::optional<bool> judge(const std::string& condition) const {
    static const std::regex simple(R"(\s*(!?)\s*(defined\b)?[\s(]*(\w+)[\s)]*)");
    std::smatch match;
    if (!std::regex_match(condition, match, simple)) return std::nullopt;
    const bool is_negated = match.length(1) > 0;
    const auto macro = macros_.find(match.str(3));
    // A name that starts with an underscore is the compiler's.
    if (macro == macros_.end() && match.str(3).starts_with('_')) return std::nullopt;
    if (match[2].matched) return (macro != macros_.end()) != is_negated;
    const std::optional<std::int64_t> value = parse_integer(macro == macros_.end() ? match.str(3) : macro->second);
    return value ? std::optional((*value != 0) != is_negated) : std::nullopt;
  }

  std::map<std::string, std::string> macros_;
  std::vector<Branch> open_;
};

}  // namespace

std::string active_code(std::string_view text, const std::vector<std::string>& definitions) {
  std::string code = user_code::without_comments_or_literals(text);
  static const std::regex directive(R"(#\s*(\w+)\s*(\w*)(.*))");
  constexpr std::size_t longest_directive = 200;  // std::regex takes stack for each character
  Conditionals conditionals(definitions);
  bool continues = false;
  for (std::size_t start = 0, end = 0; start < code.size(); start = end + 1) {
    end = std::min(code.find('\n', start), code.size());
    const std::string_view line = trim(std::string_view(code).substr(start, end - start));
    const std::string head(line.substr(0, longest_directive));
    std::smatch match;
    const bool is_directive = continues || std::regex_match(head, match, directive);
    continues = is_directive && line.ends_with('\\');
    if (!match.empty()) conditionals.follow(match.str(1), match.str(2), match.str(3));
    const bool is_kept = !is_directive || (!match.empty() && match.str(1) == "define" && !continues);
    if (!is_kept || !conditionals.is_active()) user_code::blank(std::span(code).subspan(start, end - start));
  }
  return code;
}

}  // namespace warpscope::program
