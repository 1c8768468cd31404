#pragma once

#include <imgui.h>
#include <implot.h>

#include <string>
#include <vector>

#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"
#include "ui/workspace/implementation_colour.hpp"
#include "ui/workspace/workspace.hpp"

// What the Race panel's tabs share.
namespace warpscope::ui {

inline auto palette_of(const Workspace& workspace) {
  return [&workload = workspace.workload()](std::string_view name) { return implementation_colour(workload, name); };
}

// The least and the largest of some positive numbers.
struct Extent {
  double least = 0;
  double most = 0;
  void add(double value);
};

// Begins a plot with two logarithmic axes, whose titles are `across` and `up`. It leaves a height of `below` free under
// it. Call ImPlot::EndPlot() if it returns true.
bool begin_log_plot(const char* id, const std::string& across, Extent x, const std::string& up, Extent y, float below);

// Draws a marker in the open plot. Returns whether the mouse is on it.
bool draw_point(double x, double y, Pixel colour, float radius);

}  // namespace warpscope::ui
