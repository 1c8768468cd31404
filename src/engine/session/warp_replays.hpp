#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/session/pane_set.hpp"
#include "engine/warps/twin.hpp"

namespace warpscope {

// Keeps a replay of one warp of each pane, for the Warps view. A replay is made again when its choice or the panes
// change.
class WarpReplays {
 public:
  WarpReplays(PaneSet& panes, WallClock clock) : panes_(panes), clock_(std::move(clock)) {}

  // A choice for each pane, or none to close the view. Snapshots repeat `number`, to show that it has arrived.
  void choose(std::vector<WarpChoice> choices, std::int64_t number);
  // Frees the twins' memory. They are made again as needed.
  void release() { by_pane_.clear(); }

  // `steps` is how many a pane does in one frame.
  [[nodiscard]] bool has_work(std::int64_t steps) const { return next_pane(steps).has_value(); }
  // Brings one pane's replay up to date.
  void work(std::int64_t steps);

  void describe(Snapshot& snapshot) const;

 private:
  struct Entry {
    std::int64_t revision = -1;
    std::int64_t steps = 0;
    const Implementation* implementation = nullptr;
    std::unique_ptr<Twin> twin;
    std::optional<WarpChoice> choice;
    WarpStatus status;
  };

  [[nodiscard]] std::optional<std::size_t> next_pane(std::int64_t steps) const;
  [[nodiscard]] bool is_fresh(const Entry& entry, std::int64_t steps) const;

  PaneSet& panes_;
  WallClock clock_;
  std::vector<WarpChoice> choices_;
  std::int64_t number_ = 0;
  std::map<std::size_t, Entry> by_pane_;
  double seconds_ = 0;  // spent on the present choices
};

}  // namespace warpscope
