#pragma once

#include <array>

namespace warpscope::ui {

// How the panes are shown. Every view but the first has two in one picture: the baseline and one other.
struct Comparison {
  enum class Mode { side_by_side, wipe, flip, difference };
  static constexpr std::array mode_names{"side-by-side", "wipe", "flip", "difference"};  // in a scene

  Mode mode = Mode::side_by_side;
  double wipe = 0.5;  // the share of the width that shows the baseline
  bool shows_work = false;
};

}  // namespace warpscope::ui
