#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "core/stopwatch.hpp"
#include "engine/warps/warp_replay.hpp"

namespace warpscope::ui {

// What the user has chosen in a tab's Warps view. All the panes show the warp that computes one item, at one position
// in its replay.
struct WarpView {
  bool open = false;
  std::optional<Point> item;  // empty until the view has found one in the middle of the picture
  int warps_on = 0;
  std::map<std::size_t, std::string> kernels;  // by pane; see WarpChoice::kernel
  std::size_t position = 0;                    // among a replay's steps
  bool playing = false;
  Stopwatch since_step;

  // Goes on or back by hand, round the ends.
  void step(const WarpReplay& replay, int steps);
  // Call it once a frame. It moves on when that is due.
  void play(const WarpReplay& replay);

  // The step of this replay that is on show. One that has fewer stays at its last. Null if it has none.
  [[nodiscard]] const simulator::Step* step_of(const WarpReplay& replay) const {
    return replay.steps.empty() ? nullptr : &replay.steps[position_in(replay)];
  }
  [[nodiscard]] std::size_t position_in(const WarpReplay& replay) const {
    return std::min(position, std::max<std::size_t>(replay.steps.size(), 1) - 1);
  }
};

}  // namespace warpscope::ui
