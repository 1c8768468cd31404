#pragma once

#include <map>

#include "render/display_path.hpp"
#include "ui/workspace.hpp"

namespace warpscope::ui {

// The fixed arrangement of the panels under the menu bar, with splitters between them.
class Layout {
 public:
  void draw(Workspace& workspace, const render::Display& display);

 private:
  void draw_side_tabs(const Workspace& workspace);

  // In font heights.
  float setup_width_ = 15.5F;
  float race_width_ = 12.5F;
  float source_width_ = 40;
  std::map<const Workload*, float> plot_heights_;
  bool showing_source_ = false;
};

}  // namespace warpscope::ui
