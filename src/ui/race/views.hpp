#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "engine/report/report.hpp"
#include "ui/workspace/workspace.hpp"

// The Race panel's tabs. Each fills the rest of the panel, and is defined in the file of the same name.
namespace warpscope::ui {

// The colour of each result, by its name.
using Palette = std::function<Pixel(std::string_view name)>;

// The parts of three tabs that the Program tab has too. The roofline is drawn only if some result has a point, and
// returns whether it was. The cells outline the setting `present`, and return the one that was clicked.
void draw_time_rows(const Measurement& measurement, const Palette& palette);
bool draw_roofline_chart(const Measurement& measurement, const Machine& machine, const Palette& palette);
const RaceResult* draw_knob_cells(const KnobSweep& sweep, const std::string& present);

void draw_times(const Workspace& workspace, const Measurement& measurement);
void draw_sizes(const Workspace& workspace, const SizeSweep& sweep, const Machine& machine);
void draw_roofline(const Workspace& workspace, const Measurement& measurement, const Machine& machine);
void draw_kernels(const Workspace& workspace, const Measurement& measurement, const Machine& machine);

// A heat map of throughput over the values of one or two knobs. Clicking a cell applies its values to a pane.
class KnobMap {
 public:
  // Draws the choice of which of the chosen pane's knobs to sweep, and the button that starts the sweep.
  void draw_start(Workspace& workspace);
  // If the report was measured here, this draws the sweep of the chosen pane's implementation. For any other report it
  // offers a list of the sweeps.
  void draw(Workspace& workspace, const Report& report, bool measured_here);

 private:
  const Implementation* implementation_ = nullptr;
  std::array<std::size_t, 2> knobs_{};
  std::size_t listed_ = SIZE_MAX;  // at first, the largest sweep is shown
};

// Shows the kernels and copies of two implementations on one time axis, with a lane for each stream.
class Timeline {
 public:
  void draw(const Workspace& workspace, const Measurement& measurement);

 private:
  std::array<std::string, 2> names_;
  bool with_transfers_ = false;
  double fitted_seconds_ = 0;
};

}  // namespace warpscope::ui
