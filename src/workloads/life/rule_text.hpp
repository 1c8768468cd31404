#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/parameter.hpp"
#include "workloads/life/impl/rule.hpp"

// Rules and boards as Golly spells them: "B3/S23:T64,48". The parsers throw BadInput.
namespace warpscope::life {

// Golly's limit too. It lets kernels keep coordinates, though not offsets, in 32 bits.
constexpr std::int64_t longest_side = 2'000'000'000;

struct Board {
  Size size;
  Edge edge = Edge::torus;
  friend bool operator==(const Board&, const Board&) = default;
};

// Reads the part before any colon: B3/S23, b3s23, S23/B3, 23/3 or Life.
Rule parse_rule(std::string_view text);
// Reads the part after the colon. Empty if there is none, or if it names the unbounded plane.
std::optional<Board> parse_board(std::string_view text);

std::string to_text(Rule rule);
std::string to_text(const Board& board);  // with its colon

}  // namespace warpscope::life
