#pragma once

#include <memory>
#include <vector>

#include "engine/model/run.hpp"
#include "workloads/life/model/pattern.hpp"
#include "workloads/life/model/rule_text.hpp"
#include "workloads/life/model/soup.hpp"

namespace warpscope::life {

// All that defines a run of Life: the rule, the board, and the soup and pattern that it starts from.
struct LifeProblem : Problem {
  Rule rule;
  Board board;  // in an unbounded problem, it only sets the soup's area and the pattern's place
  Soup soup;
  std::shared_ptr<const Pattern> pattern;  // may be null
  Point pattern_origin;                    // the cell of the board under the pattern's top-left corner
  Point corner;                            // the board's top-left cell in Golly's coordinates
  Region start;                            // holds every cell that is alive at first
  double start_tiles = 0;                  // an upper bound on the tiles of 64×64 cells that have a live cell at first
  double memory_limit = 0;                 // the bytes that a growing run may take; infinite if no limit was given
};

inline const LifeProblem& as_life(const Problem& problem) { return static_cast<const LifeProblem&>(problem); }

}  // namespace warpscope::life
