#pragma once

#include <memory>
#include <vector>

#include "ui/workspace/workspace.hpp"
#include "workloads/stack/model/cube.hpp"

namespace warpscope::stack {

// Histograms of the input and of the first pane's result, with lines that the user drags to set the black and white
// points.
class Histogram {
 public:
  void draw(ui::Workspace& workspace);

 private:
  // The range of values that is plotted. It does not change during a drag.
  double low_ = 0;
  double high_ = 1;
  bool dragging_ = false;
  std::shared_ptr<const ChannelSamples> result_;  // the latest sample, kept while the next result is computed
};

// The chosen pixel's column, before and after sorting.
void draw_column(const ui::Workspace& workspace);

}  // namespace warpscope::stack
