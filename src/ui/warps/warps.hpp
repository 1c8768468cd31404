#pragma once

#include "ui/widgets/screen.hpp"
#include "ui/workspace/workspace.hpp"

// The parts of the Warps view that lie in a pane. Each is defined in the file of its name.
namespace warpscope::ui {

// Over the picture: the chosen block and warp, what its present step touches, and the block's shared memory.
void draw_warp_overlay(const Workspace& workspace, std::size_t pane, const Screen& screen);
// The item at a point of the window, as that overlay shows the items.
std::optional<Point> item_under(const Workspace& workspace, std::size_t pane, const Screen& screen, ImVec2 point);

// Under the picture: the lanes of the present step, and the sectors or banks that they touch.
float lane_strip_height();
void draw_lane_strip(const Workspace& workspace, std::size_t pane);

// Under that: the pane's counts.
float counts_table_height();
void draw_counts_table(const Workspace& workspace, std::size_t pane);

// A pane's counts for as many items as a warp has lanes, in which a request is what one item's thread makes.
struct CountsOfItems {
  std::string items;  // "32 cells"
  double global_requests = 0;
  double sectors = 0;
  double shared_requests = 0;
  double conflicts = 0;
  double instructions = 0;
  double active_lanes = 0;
};
std::optional<CountsOfItems> counts_of_items(const Workspace& workspace, std::size_t pane);
// With about three digits: "9", "1.31", "2,040".
std::string format_figure(double value);

}  // namespace warpscope::ui
