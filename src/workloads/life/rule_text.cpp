#include "workloads/life/rule_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "core/error.hpp"
#include "core/text.hpp"

namespace warpscope::life {
namespace {

// Far above any rule's length, and it keeps std::regex, which recurses, off huge texts.
constexpr std::size_t longest_rule = 200;

std::string compact(std::string_view text) {
  std::string result = lower_case(text.substr(0, longest_rule + 1));
  std::erase_if(result, [](char letter) { return letter == ' ' || letter == '\t'; });
  return result;
}

// The family of a rule that Golly knows and that is not Life-like, or null.
const char* other_family(const std::string& rule) {
  const auto is = [&](const char* form) { return std::regex_match(rule, std::regex(form)); };
  if (rule == "lifehistory") return "a rule with seven states";
  if (rule.starts_with("map")) return "a MAP rule";
  if (is(R"(r\d+,c\d+,.*|\d+(,\d+){4})")) return "a Larger than Life rule";
  if (is(R"([^/]*/[^/]*/[cg]?\d+[vh]?)")) return "a Generations rule";
  if (is(R"([bs\d/]*\d[bs\d/]*v)")) return "a rule on the von Neumann neighbourhood";
  if (is(R"([bs\d/]*\d[bs\d/]*h)")) return "a hexagonal rule";
  if (is(R"([bs]?\d[-\d/_bsaceijknqrtwyz]*)") && is(R"(.*\d-?[aceijknqrtwyz].*)")) return "an isotropic rule";
  return nullptr;
}

unsigned parse_counts(const std::string& digits, std::string_view rule) {
  unsigned counts = 0;
  for (const char digit : digits) {
    if (digit == '9') throw BadInput(fmt::format("the rule {}: 9 is not a neighbour count; use 0 to 8", quote(rule)));
    counts |= 1U << (digit - '0');
  }
  return counts;
}

}  // namespace

Rule parse_rule(std::string_view text) {
  const std::string_view shown = trim(text.substr(0, text.find(':')));
  const std::string rule = compact(shown);
  if (rule == "life") return conway;

  static const std::regex birth_first(R"(b(\d*)(?:/?s(\d*)|/(\d*))?)");
  static const std::regex survival_first(R"(s(\d*)(?:/?b(\d*)|/(\d*))?)");
  static const std::regex digits_only(R"((\d*)/b?(\d*))");
  const auto make = [&](const std::string& birth, const std::string& survival) {
    return Rule{parse_counts(birth, shown) | parse_counts(survival, shown) << 9};
  };
  if (std::smatch parts; shown.size() <= longest_rule) {
    if (std::regex_match(rule, parts, birth_first)) return make(parts.str(1), parts.str(2) + parts.str(3));
    if (std::regex_match(rule, parts, survival_first)) return make(parts.str(2) + parts.str(3), parts.str(1));
    if (std::regex_match(rule, parts, digits_only)) return make(parts.str(2), parts.str(1));
  }
  const char* family = other_family(rule);
  throw BadInput(fmt::format("the rule {} is {}; give a Life-like rule such as B3/S23", quote(shown),
                             family != nullptr ? fmt::format("{}, which is not supported", family)
                                               : "unknown, and rule tables are not supported"));
}

std::optional<Board> parse_board(std::string_view text) {
  const auto colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string board = compact(text.substr(colon + 1));
  const auto refusal = [&](std::string_view cause) {
    return BadInput(fmt::format("the board {} {}; give a torus such as :T64,48 or a plane such as :P64,48",
                                quote(text.substr(colon)), cause));
  };
  if (board.starts_with('k')) throw refusal("is a Klein bottle, which is not supported");
  if (board.starts_with('c')) throw refusal("is a cross-surface, which is not supported");
  if (board.starts_with('s')) throw refusal("is a sphere, which is not supported");

  static const std::regex form(R"(([tp])(\d+)([-+]\d+)?(?:,(\d+)([-+]\d+)?)?)");
  std::smatch parts;
  if (!std::regex_match(board, parts, form)) throw refusal("is unknown");
  if (parts[3].matched || parts[5].matched) throw refusal("has shifted edges, which is not supported");

  const auto side = [&](const std::string& digits) {
    const auto length = parse_integer(digits);
    if (!length || *length > longest_side) throw refusal("has a side over " + format_count(longest_side));
    return *length;
  };
  const Size size{side(parts.str(2)), side(parts.str(parts[4].matched ? 4 : 2))};
  if (size == Size{}) return std::nullopt;
  if (size.width == 0 || size.height == 0) throw refusal("is unbounded along one side, which is not supported");
  return Board{size, parts.str(1) == "t" ? Edge::torus : Edge::dead};
}

std::string to_text(Rule rule) {
  std::string text;
  for (unsigned alive = 0; alive <= 1; ++alive) {
    text += alive == 0 ? "B" : "/S";
    for (unsigned neighbours = 0; neighbours <= 8; ++neighbours) {
      if (rule.next(alive, neighbours) != 0) text += std::to_string(neighbours);
    }
  }
  return text;
}

std::string to_text(const Board& board) {
  return fmt::format(":{}{},{}", board.edge == Edge::torus ? 'T' : 'P', board.size.width, board.size.height);
}

}  // namespace warpscope::life
