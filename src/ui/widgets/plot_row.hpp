#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

// The panel under the panes.
namespace warpscope::ui {

struct PlotPart {
  std::string name;
  float least_ems;  // the narrowest at which nothing in it is cut
  float share;      // of the room that is left over
  std::function<void()> draw;
};

// Side by side if they fit. If not, one at a time beside a button for each, starting with the one of the largest share.
void draw_plot_row(const std::vector<PlotPart>& parts);

// The detail is cut short if it would not leave `reserved` pixels of the line, and is then a tooltip too.
void plot_title(std::string_view name, std::string_view detail, float reserved = 0);

}  // namespace warpscope::ui
