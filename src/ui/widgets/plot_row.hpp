#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// Lays out a workload's plots in the panel under the panes, at any width. Call it from WorkloadUi::draw_plots():
//
//   draw_plot_row({{"Values", 13, 1, [&] { draw_histogram(); }},
//                  {"Profile", 15, 2, [&] { draw_profile(); }}});
namespace warpscope::ui {

// One plot, or one group of controls, in the row.
struct PlotPart {
  std::string name;            // unique in the row; the label of its button when the parts take turns
  float least_ems;             // the least width at which nothing in it is cut off, in font heights
  float share;                 // its weight when the spare width is shared out; 0 keeps it at its least width
  std::function<void()> draw;  // fills the ImGui child window that is open
};

// Draws the parts side by side if they all fit. Otherwise it shows one at a time, beside a column of buttons that
// choose among them, and starts with the part that has the largest share.
void draw_plot_row(const std::vector<PlotPart>& parts);

// Draws a plot's title: `name` in bold, and then `detail` in faint text. `reserved` is the width in pixels to leave
// free at the end of the line. A detail that does not fit is shortened, and its tooltip shows it whole.
void plot_title(std::string_view name, std::string_view detail, float reserved = 0);

}  // namespace warpscope::ui
