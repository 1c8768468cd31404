#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "workloads/life/io/pattern_text.hpp"
#include "workloads/life/model/pattern.hpp"

namespace warpscope::life {

// Gathers what a reader finds, and keeps the limits that all formats share. Errors name the line being read.
class PatternBuilder {
 public:
  explicit PatternBuilder(const PatternText& text);

  // Cells of one state above 0, counted from the pattern's corner. Runs may come in any order, and may overlap.
  void add(Point start, std::int64_t length, int state);
  // The same in Golly's coordinates, which then give the pattern its position. A reader uses one or the other.
  void add_at(Point start, std::int64_t length, int state);

  // The state to keep for one that the file gives. add() asks for itself.
  int admit_state(int state);

  void set_rule(std::string_view rule);
  // `kind` is N for the name, O for the author, and C for anything else.
  void add_comment(char kind, std::string_view comment);
  void add_comment_line(std::string line);

  void require_within_limit(std::int64_t side) const;
  // Call it as each item is added to a list. It throws MachineError before the list fills the memory.
  void require_memory(std::size_t items, std::size_t item_bytes) const;

  Pattern finish() &&;

  Pattern pattern;

 private:
  const PatternText& text_;
  std::size_t comment_bytes_ = 0;
  std::optional<Point> anchor_;  // the first cell given to add_at(). Runs count from it, so that they fit 32 bits
  Point first_;                  // these two enclose the runs
  Point end_;
  bool in_order_ = true;
  bool life_history_ = false;
};

}  // namespace warpscope::life
