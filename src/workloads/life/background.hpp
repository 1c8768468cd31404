#pragma once

#include <cstdint>

#include "workloads/life/impl/rule.hpp"

// Under a rule with B0, empty space comes alive. As in Golly, a board then holds the cells that differ from that
// background, and what lies beyond a dead edge follows the background. With S8 it is always alive; without, it is alive
// on odd generations.
namespace warpscope::life {

// The rule that takes the stored cells of `generation` to those of the next. It never has B0.
constexpr Rule stored_rule(Rule rule, std::int64_t generation) {
  const auto background = [rule](std::int64_t when) {
    return rule.next(0, 0) & (rule.next(1, 8) | static_cast<unsigned>(when & 1));
  };
  const unsigned before = background(generation);
  const unsigned after = background(generation + 1);
  Rule stored;
  for (unsigned alive = 0; alive <= 1; ++alive) {
    for (unsigned neighbours = 0; neighbours <= 8; ++neighbours) {
      const unsigned next = rule.next(alive ^ before, before != 0 ? 8 - neighbours : neighbours) ^ after;
      stored.table |= next << (9 * alive + neighbours);
    }
  }
  return stored;
}

}  // namespace warpscope::life
