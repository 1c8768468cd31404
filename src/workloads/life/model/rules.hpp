#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "workloads/life/model/rule.hpp"

namespace warpscope::life {

// A rule that can be a CountRule is one, so equal rules compare equal.
using Rule = std::variant<CountRule, BlockRule, RangeRule>;

int states_of(const Rule& rule);
int range_of(const Rule& rule);

// The rule's range is 1, and it is not a RangeRule.
BlockRule as_blocks(const Rule& rule);
// Its table as counts, whatever its states, if only the number of the eight neighbours matters.
std::optional<CountRule> as_counts(const BlockRule& rule);
Rule simplest(const BlockRule& rule);

// The cells of its neighbourhood, the centre included.
int neighbourhood_size(const RangeRule& rule);

// Under a rule of range 1 with B0, empty space comes alive. As in Golly, a board then holds the cells that differ from
// that background, and what lies beyond a dead edge follows the background. With S8 it is always alive; without, it is
// alive on odd generations. This is the rule that takes the stored cells of `generation` to those of the next.
Rule stored_rule(const Rule& rule, std::int64_t generation);

}  // namespace warpscope::life
