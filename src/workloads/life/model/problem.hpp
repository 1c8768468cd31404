#pragma once

#include <memory>
#include <vector>

#include "engine/model/run.hpp"
#include "workloads/life/model/pattern.hpp"
#include "workloads/life/model/rule_text.hpp"
#include "workloads/life/model/soup.hpp"

namespace warpscope::life {

struct LifeProblem : Problem {
  Rule rule;
  Board board;  // in an unbounded problem, only where the soup lies and what the pattern is placed on
  Soup soup;
  std::shared_ptr<const Pattern> pattern;  // may be null
  Point pattern_origin;                    // the cell of the board under the pattern's top-left corner
  Point corner;                            // the board's top-left cell in Golly's coordinates
  Region start;                            // holds every cell that is alive at first
  double start_tiles = 0;                  // no more squares of 64×64 cells than this have one
  double memory_limit = 0;                 // of a run that grows, in bytes; infinite if none was given
};

inline const LifeProblem& as_life(const Problem& problem) { return static_cast<const LifeProblem&>(problem); }

}  // namespace warpscope::life
