#pragma once

#include <optional>

#include "core/stopwatch.hpp"
#include "ui/workspace/workspace.hpp"

namespace warpscope::rays {

// Changes the problem while the user drags something. It runs with fewer rays meanwhile, and refines once they are
// still.
class RadarControl {
 public:
  // The sweep keeps its span and step, and starts from here.
  void aim(ui::Workspace& workspace, double theta, double phi);
  void tune(ui::Workspace& workspace, double gigahertz);

  // Once a frame.
  void update(ui::Workspace& workspace);
  [[nodiscard]] bool rough() const { return full_density_.has_value(); }

 private:
  void change(ui::Workspace& workspace, Values changes);

  std::optional<double> full_density_;
  double rough_density_ = 0;
  Stopwatch still_;
};

}  // namespace warpscope::rays
