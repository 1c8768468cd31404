#include "workloads/life/model/rule_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workloads/life/model/notations.hpp"

namespace warpscope::life {
namespace {

// This is far longer than any valid rule. The limit keeps huge texts away from std::regex, which recurses.
constexpr std::size_t longest_rule = 200;

std::string compact(std::string_view text) {
  std::string result = lower_case(text.substr(0, longest_rule + 1));
  std::erase_if(result, [](char letter) { return letter == ' ' || letter == '\t'; });
  return result;
}

std::optional<Rule> read_rule(std::string_view text) {
  if (text.size() > longest_rule) return std::nullopt;
  const std::string lower = compact(text);
  if (lower == "life" || is_life_history(text)) return conway;
  if (const auto larger = read_larger_than_life(lower)) return *larger;
  auto rule = read_birth_survival(lower);
  if (!rule) rule = read_map(text);
  if (!rule) return std::nullopt;
  if (rule->states > 2 && rule->lives(0)) throw BadInput("a rule with more than two states cannot have B0");
  return simplest(*rule);
}

std::string_view without_board(std::string_view text) { return trim(text.substr(0, text.find(':'))); }

}  // namespace

int rule_number(std::string_view digits, std::string_view what, int least, int most) {
  const auto number = parse_integer(digits);
  if (number && *number >= least && *number <= most) return static_cast<int>(*number);
  throw BadInput(fmt::format("{} cannot be {}; use {} to {}", what, digits, least, most));
}

Rule parse_rule(std::string_view text) {
  text = without_board(text);
  try {
    if (const auto rule = read_rule(text)) return *rule;
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("the rule {}: {}", quote(text), error.what()));
  }
  throw BadInput(
      fmt::format("the rule {} is unknown, and rule tables are not supported; give one such as B3/S23, "
                  "B2-a/S12, 345/2/4 or R5,C0,M1,S34..58,B34..45,NM",
                  quote(text)));
}

bool is_life_history(std::string_view text) { return compact(without_board(text)) == "lifehistory"; }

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

std::string state_letters(int state) {
  const std::string last(1, static_cast<char>('A' + (state - 1) % 24));
  return state > 24 ? static_cast<char>('o' + (state - 1) / 24) + last : last;
}

std::string to_text(const Rule& rule) {
  if (const auto* larger = std::get_if<RangeRule>(&rule)) return write_larger_than_life(*larger);
  const BlockRule blocks = as_blocks(rule);
  return write_birth_survival(blocks).value_or(write_map(blocks));
}

std::string to_text(const Board& board) {
  return fmt::format(":{}{},{}", board.edge == Edge::torus ? 'T' : 'P', board.size.width, board.size.height);
}

}  // namespace warpscope::life
