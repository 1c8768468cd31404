#pragma once

#include <vector>

#include "workloads/life/model/rules.hpp"

// A rule of the 3×3 block as switches: one for each neighbour count, and one for each of Hensel's arrangements.
namespace warpscope::life {

// Some ways for the neighbours to be alive, as BlockRule numbers them, with the centre dead.
struct RulePart {
  char letter = 0;  // of an arrangement
  std::vector<unsigned> blocks;
};

RulePart count_part(int count, unsigned neighbourhood);
// Of the eight neighbours, by letter. There are none for 0 and 8.
std::vector<RulePart> arrangements_of(int count);

enum class Share { none, some, all };

// `centre` is 0 for birth, and BlockRule::centre for survival.
Share share_of(const BlockRule& rule, const RulePart& part, unsigned centre);
// Switches the part off if it is all on, and else on.
BlockRule toggled(const BlockRule& rule, const RulePart& part, unsigned centre);

// The counts that are on, wholly or in part, in another neighbourhood.
BlockRule with_neighbourhood(const BlockRule& rule, unsigned from, unsigned to);

// After a change of range, shape or centre: the counts keep their share of the neighbourhood.
RangeRule with_counts_scaled(RangeRule changed, const RangeRule& before);
int highest_count(const RangeRule& rule);

}  // namespace warpscope::life
