#pragma once

#include <memory>
#include <vector>

#include "ui/workspace/workspace.hpp"
#include "workloads/stack/model/cube.hpp"

namespace warpscope::stack {

// The values of the input and of the first pane's result, with the black and white points to drag.
class Histogram {
 public:
  void draw(ui::Workspace& workspace);

 private:
  // What is plotted. It holds still while a point is dragged.
  double low_ = 0;
  double high_ = 1;
  bool dragging_ = false;
  std::shared_ptr<const std::vector<double>> result_;  // the latest, which stays while the next is computed
};

// The chosen pixel's column, before and after sorting.
void draw_column(const ui::Workspace& workspace);

}  // namespace warpscope::stack
