#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/parameter.hpp"
#include "engine/data/band.hpp"

namespace warpscope::life {

class Quadtree;

constexpr std::int64_t most_steps = 1'000'000'000'000'000'000;
// Of a file's generation and place. It leaves room to go on from the longest run.
constexpr std::int64_t furthest = 2 * most_steps;

// Cells of one state above 0, side by side.
struct CellRun {
  int x = 0;
  int y = 0;
  int length = 0;
  int state = 1;
  friend bool operator==(const CellRun&, const CellRun&) = default;
};

// A pattern as its file gives it, before it is put on a board.
struct Pattern {
  std::string source;                    // for messages: the file
  std::deque<CellRun> runs;              // by row, from the pattern's top-left corner
  std::shared_ptr<const Quadtree> tree;  // in place of the runs, which may be too many to list
  Region extent;                         // of the live cells
  Size declared_size;                    // from the header. It only serves to centre the pattern, and may be wrong.
  std::optional<Point> position;         // of the top-left corner, in Golly's coordinates
  std::int64_t generation = 0;
  std::string rule;         // with any board. It stays text, because the user's own rule may replace it.
  std::string rule_source;  // for messages: file and line
  int highest_state = 1;
  std::string state_source;           // for messages: where that state first occurs
  std::vector<std::string> comments;  // whole lines, as RLE has them: #N is the name and #O the author
};

}  // namespace warpscope::life
