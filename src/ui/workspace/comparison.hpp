#pragma once

#include <array>

namespace warpscope::ui {

// How the panes are shown. Every mode but side_by_side puts two panes in one picture: the baseline, which is the first
// pane, and one other.
struct Comparison {
  enum class Mode { side_by_side, wipe, flip, difference };
  static constexpr std::array mode_names{"side-by-side", "wipe", "flip", "difference"};  // as saved in a scene

  Mode mode = Mode::side_by_side;
  double wipe = 0.5;        // the share of the width that shows the baseline
  bool shows_work = false;  // each pane's decomposition is drawn over its picture
};

}  // namespace warpscope::ui
