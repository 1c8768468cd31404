#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "workloads/life/model/rule.hpp"

namespace warpscope::life {

// A rule that a CountRule can express is always stored as one, so that equal rules compare equal.
using Rule = std::variant<CountRule, BlockRule, RangeRule>;

int states_of(const Rule& rule);
int range_of(const Rule& rule);

// Returns the rule as a table of the 3×3 block. The rule must not be a RangeRule.
BlockRule as_blocks(const Rule& rule);
// Returns the rule's table as a CountRule, if the result depends only on how many of the eight neighbours are alive.
// The number of states is ignored.
std::optional<CountRule> as_counts(const BlockRule& rule);
// Returns the rule as a CountRule if one can express it, and otherwise unchanged.
Rule simplest(const BlockRule& rule);

// The number of cells in the rule's neighbourhood, including the centre.
int neighbourhood_size(const RangeRule& rule);

// Returns the rule that takes the stored cells of `generation` to those of the next generation.
//
// It differs from `rule` only for a rule of range 1 with B0, under which empty space comes alive. With S8, that
// background is always alive. Without S8 it flashes: it is alive in odd generations only. As in Golly, a board then
// stores the cells that differ from the background, and the cells beyond a dead edge are background.
Rule stored_rule(const Rule& rule, std::int64_t generation);

}  // namespace warpscope::life
