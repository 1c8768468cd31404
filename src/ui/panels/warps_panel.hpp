#pragma once

#include "ui/warps/costed_source.hpp"
#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {

// The Warps tab: the choice of a warp and of a place in its replay, and the chosen pane's knobs, source and counts in
// words.
class WarpsPanel {
 public:
  void draw(Workspace& workspace);

 private:
  CostedSource source_;
};

}  // namespace warpscope::ui
