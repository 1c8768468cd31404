#include "ui/workspace/warp_view.hpp"

#include <cmath>

namespace warpscope::ui {

void WarpView::step(const WarpReplay& replay, int steps) {
  playing = false;
  if (!replay.steps.empty()) position = (position_in(replay) + replay.steps.size() + steps) % replay.steps.size();
}

void WarpView::play(const WarpReplay& replay) {
  // Slow enough to follow, and yet through a long replay in half a minute.
  const double steps_a_second = std::max(2.5, static_cast<double>(replay.steps.size()) / 30);
  const double due = std::floor(since_step.seconds() * steps_a_second);
  if (!playing || due >= 1) since_step = {};
  if (playing && !replay.steps.empty())
    position = (position_in(replay) + static_cast<std::size_t>(due)) % replay.steps.size();
}

}  // namespace warpscope::ui
