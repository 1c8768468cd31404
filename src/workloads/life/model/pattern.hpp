#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/parameter.hpp"
#include "engine/data/band.hpp"
#include "workloads/life/model/run_list.hpp"

namespace warpscope::life {

class Quadtree;

// A count of cells. It holds any, since a pattern has at most 2^62 cells a side.
using Population = __int128_t;

constexpr std::int64_t most_steps = 1'000'000'000'000'000'000;
// The largest generation or coordinate that a file may give. It leaves room to continue after the longest run.
constexpr std::int64_t furthest = 2 * most_steps;

// A pattern as its file gives it, before it is put on a board.
struct Pattern {
  std::string source;                    // the file's name, for messages
  std::string file;                      // empty for an apgcode or a pattern of the library
  std::string entry;                     // its path in `file`, if that is an archive
  std::string note;                      // for the user, about how it was chosen
  RunList runs;                          // sorted by row, and relative to the pattern's top-left corner
  std::shared_ptr<const Quadtree> tree;  // replaces `runs` for a macrocell file, whose runs may be too many to list
  Region extent;                         // the bounding box of the live cells
  Size declared_size;                    // from the header. It only serves to centre the pattern, and may be wrong.
  std::optional<Point> position;         // of the top-left corner, in Golly's coordinates
  std::int64_t generation = 0;
  // The rule, with any suffix that names a board. It is not parsed yet, because the user may give another rule.
  std::string rule;
  std::string rule_source;  // the file and line of the rule, for messages
  std::string rule_table;   // the text of a .rule file, if the pattern's file has one
  int highest_state = 1;
  std::string state_source;           // where the highest state first occurs, for messages
  std::vector<std::string> comments;  // whole lines, as RLE has them: #N is the name and #O the author
};

// The live cells of a pattern of a History rule, all in state 1.
Pattern without_marks(const Pattern& marked);

}  // namespace warpscope::life
