#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "workloads/life/io/pattern_text.hpp"
#include "workloads/life/model/pattern.hpp"

namespace warpscope::life {

// Builds a Pattern from what a reader finds, and enforces the limits that all formats share. Errors name the line that
// is being read.
class PatternBuilder {
 public:
  explicit PatternBuilder(const PatternText& text);

  // Adds a run of cells in one state above 0, relative to the pattern's corner. Runs may come in any order, and may
  // overlap.
  void add(Point start, std::int64_t length, int state);
  // Like add(), but in Golly's coordinates, which then give the pattern its position. A reader must not use both.
  void add_at(Point start, std::int64_t length, int state);

  // Adds runs that lie below all those so far, in states that have been noted. `box` is their bounding box.
  void add_rows(RunList&& runs, const Region& box);

  // Records the highest state. add() calls this itself.
  void note_state(int state);

  // Adds a line of the .rule file that the pattern's file holds.
  void add_rule_line(std::string_view line);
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
  void include(const Region& box);
  void require_free(std::size_t bytes) const;

  const PatternText& text_;
  std::size_t comment_bytes_ = 0;
  std::optional<Point> anchor_;  // the first cell given to add_at(); runs are relative to it, to fit in 32 bits
  Point first_;                  // this and `end_` are the corners of the runs' bounding box
  Point end_;
  bool in_order_ = true;
};

}  // namespace warpscope::life
