#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "engine/data/context.hpp"
#include "engine/model/run.hpp"

namespace warpscope {

// A change that the user makes to the state. It is applied to each pane, and again after a reset if it was made before
// the first step.
using Edit = std::function<void(Run&, Context&)>;

// Regions of a run's first field, kept on the host. Those of bits are whole words.
class SavedRegions {
 public:
  static constexpr std::int64_t largest_bytes = 128 << 20;
  [[nodiscard]] static bool fits(const std::vector<Region>& regions, ElementType type);

  SavedRegions() = default;
  SavedRegions(std::vector<Region> regions, ElementType type, const Run& run, Context& context);

  [[nodiscard]] const std::vector<Region>& regions() const { return regions_; }
  [[nodiscard]] std::int64_t bytes() const;
  void write_to(Run& run, Context& context) const;

 private:
  struct Part {
    Memory memory;
    Band band;
  };
  std::vector<Region> regions_;
  std::vector<Part> parts_;
};

// Which edits a state has in it. Each edit has a new number, and 0 stands for none.
struct EditNumbers {
  std::int64_t present = 0;
  std::int64_t at_start = 0;
};

// What takes a session back to an earlier moment, or forward again.
struct UndoRecord {
  enum class Holds {
    part,   // the patch has what an edit replaced
    whole,  // the patch has the whole field
    start,  // seeding and the starting edits give the state
  };

  Holds holds = Holds::start;
  SavedRegions saved;
  std::shared_ptr<const Problem> problem;
  std::int64_t step = 0;
  bool edited_midway = false;
  EditNumbers edits;
  std::size_t edits_kept = 0;  // the starting edits are so many of the present ones, and then these:
  std::vector<Edit> further_edits;
  bool before_steps = false;  // steps led on from here, and nothing else
  std::int64_t action = 0;    // the records of one action are undone together
};

// The records behind the present, oldest first, and those ahead of it, nearest last.
struct UndoStack {
  static constexpr std::int64_t most_bytes = 512 << 20;

  std::deque<UndoRecord> behind;
  std::deque<UndoRecord> ahead;

  // Drops what is ahead.
  void push(UndoRecord record);
  // Drops the furthest actions until the rest is within the limit.
  void trim();
};

}  // namespace warpscope
