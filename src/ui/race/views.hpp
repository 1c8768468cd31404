#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/report/report.hpp"
#include "ui/workspace/workspace.hpp"

// The Race panel's tabs. Each fills the rest of the panel, and lives in a file of its name.
namespace warpscope::ui {

void draw_times(const Workspace& workspace, const Measurement& measurement);
void draw_sizes(const Workspace& workspace, const SizeSweep& sweep, const Machine& machine);
void draw_roofline(const Workspace& workspace, const Measurement& measurement, const Machine& machine);
void draw_kernels(const Workspace& workspace, const Measurement& measurement, const Machine& machine);

class KnobMap {
 public:
  // The chosen pane's knobs to sweep, and the button that starts it.
  void draw_start(Workspace& workspace);
  // This machine's report shows the chosen pane's sweep. Another's has a list of them.
  void draw(Workspace& workspace, const Report& report, bool own);

 private:
  const Implementation* implementation_ = nullptr;
  std::array<std::size_t, 2> knobs_{};
  std::size_t listed_ = SIZE_MAX;  // at first, the largest sweep is shown
};

class Timeline {
 public:
  void draw(const Workspace& workspace, const Measurement& measurement);

 private:
  std::array<std::string, 2> names_;
  bool with_transfers_ = false;
  double fitted_seconds_ = 0;
};

}  // namespace warpscope::ui
