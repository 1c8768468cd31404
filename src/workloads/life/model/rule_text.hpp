#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/parameter.hpp"
#include "workloads/life/model/rules.hpp"

// Rules and boards as Golly spells them: "B3/S23:T64,48". The parsers throw BadInput.
namespace warpscope::life {

// The longest side of a board, which is also Golly's limit. Kernels can keep coordinates in 32 bits, though offsets
// into a board need 64.
constexpr std::int64_t longest_side = 2'000'000'000;

struct Board {
  Size size;
  Edge edge = Edge::torus;
  friend bool operator==(const Board&, const Board&) = default;
};

// Reads the part before any colon, in any notation of notations.hpp.
Rule parse_rule(std::string_view text);
// Whether the rule is LifeHistory, which is run as Life: its odd states are alive, and its even states are only marks
// on dead cells.
bool is_life_history(std::string_view text);
// Reads the part after the colon. Empty if there is none, or if it names the unbounded plane.
std::optional<Board> parse_board(std::string_view text);

// As RLE spells a state above 0: A to X, then pA and so on.
std::string state_letters(int state);

std::string to_text(const Rule& rule);
std::string to_text(const Board& board);  // with its colon

}  // namespace warpscope::life
