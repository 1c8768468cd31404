#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/parameter.hpp"
#include "engine/band.hpp"

namespace warpscope::life {

// Live cells side by side.
struct CellRun {
  int x = 0;
  int y = 0;
  int length = 0;
  friend bool operator==(const CellRun&, const CellRun&) = default;
};

// A pattern as its file gives it, before it is put on a board.
struct Pattern {
  std::string source;             // for messages: the file
  std::deque<CellRun> runs;       // in reading order, from the pattern's top-left corner
  Region extent;                  // of the live cells
  Size declared_size;             // from the header. It only serves to centre the pattern, and may be wrong.
  std::optional<Point> position;  // of the top-left corner, in Golly's coordinates
  std::int64_t generation = 0;
  std::string rule;                   // with any board. It stays text, because the user's own rule may replace it.
  std::string rule_source;            // for messages: file and line
  std::vector<std::string> comments;  // whole lines
};

}  // namespace warpscope::life
