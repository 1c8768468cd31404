#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "workloads/life/model/rules.hpp"

// Each way to spell a rule. A reader gives nothing for a text of another notation, and throws BadInput, with the bare
// cause, for a faulty one of its own. A writer gives nothing for a rule that its notation cannot hold.
namespace warpscope::life {

// B3/S23, with Hensel's letters, V or H, and Generations' states. The text is in lower case, with no blanks.
std::optional<BlockRule> read_birth_survival(std::string text);
std::optional<std::string> write_birth_survival(const BlockRule& rule);

std::optional<BlockRule> read_map(std::string_view text);
std::string write_map(const BlockRule& rule);

// R5,C0,M1,S34..58,B34..45,NM. The text is in lower case, with no blanks.
std::optional<RangeRule> read_larger_than_life(const std::string& text);
std::string write_larger_than_life(const RangeRule& rule);

constexpr int most_states = 256;
constexpr int longest_range = 500;

// The cells of the 3×3 block that each neighbourhood has, as BlockRule numbers them.
constexpr unsigned moore_cells = 0b111'101'111;
constexpr unsigned hexagonal_cells = 0b110'101'011;
constexpr unsigned von_neumann_cells = 0b010'101'010;

// Throws BadInput unless the digits are a number from `least` to `most`.
int rule_number(std::string_view digits, std::string_view what, int least, int most);

}  // namespace warpscope::life
