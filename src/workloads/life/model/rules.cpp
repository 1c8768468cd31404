#include "workloads/life/model/rules.hpp"

#include <bit>

namespace warpscope::life {
namespace {

constexpr unsigned full_block = BlockRule::blocks - 1;

// Returns the bit of a CountRule's table that applies to this 3×3 block.
unsigned count_place(unsigned block) {
  return ((block & BlockRule::centre) != 0 ? 9 : 0) + std::popcount(block & ~BlockRule::centre);
}

}  // namespace

int states_of(const Rule& rule) {
  return std::visit([](const auto& form) { return form.states; }, rule);
}

int range_of(const Rule& rule) {
  return std::visit([](const auto& form) { return form.range; }, rule);
}

BlockRule as_blocks(const Rule& rule) {
  const auto* counts = std::get_if<CountRule>(&rule);
  if (counts == nullptr) return std::get<BlockRule>(rule);
  BlockRule result;
  for (unsigned block = 0; block <= full_block; ++block)
    result.set(block, (counts->table >> count_place(block) & 1) != 0);
  return result;
}

std::optional<CountRule> as_counts(const BlockRule& rule) {
  unsigned living = 0;
  unsigned dying = 0;
  for (unsigned block = 0; block <= full_block; ++block)
    (rule.lives(block) ? living : dying) |= 1U << count_place(block);
  return (living & dying) == 0 ? std::optional(CountRule{living}) : std::nullopt;
}

Rule simplest(const BlockRule& rule) {
  if (const auto counts = as_counts(rule); counts && rule.states == 2) return *counts;
  return rule;
}

int neighbourhood_size(const RangeRule& rule) {
  int cells = 0;
  for (int down = -rule.range; down <= rule.range; ++down) cells += 2 * rule.reach(down) + 1;
  return cells;
}

Rule stored_rule(const Rule& rule, std::int64_t generation) {
  if (std::holds_alternative<RangeRule>(rule)) return rule;
  const BlockRule plain = as_blocks(rule);
  if (!plain.lives(0)) return rule;
  const auto background = [&](std::int64_t when) { return plain.lives(full_block) || when % 2 == 1; };
  const unsigned inverted = background(generation) ? full_block : 0;
  BlockRule stored;
  for (unsigned block = 0; block <= full_block; ++block) {
    stored.set(block, plain.lives(block ^ inverted) != background(generation + 1));
  }
  return simplest(stored);
}

}  // namespace warpscope::life
