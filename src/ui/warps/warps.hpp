#pragma once

#include "ui/widgets/screen.hpp"
#include "ui/workspace/workspace.hpp"

// The parts of the Warps view. Those that take no Workspace serve the Program tab too.
namespace warpscope::ui {

// Over the picture: the chosen block and warp, what its present step touches, and the block's shared memory.
void draw_warp_overlay(const Workspace& workspace, std::size_t pane, const Screen& screen);
// Whether the items have no places on the picture, so that the overlay draws a grid of them instead.
bool hides_picture(const Workspace& workspace, std::size_t pane);
// The item at a point of the window, as that overlay shows the items.
std::optional<Point> item_under(const Workspace& workspace, std::size_t pane, const Screen& screen, ImVec2 point);
// Two parts of the overlay: an element that a step touches, and a card with the block's shared memory, if it has any.
void light_rect(const Rect& rect, const simulator::Step& step);
void draw_shared_memory(const WarpReplay& replay, std::size_t position, Pixel colour, const Rect& area);

// Under the picture: the lanes of the present step, and the sectors or banks that they touch.
float lane_strip_height();
void draw_lane_strip(const Workspace& workspace, std::size_t pane);
// Without a replay it shows `why_none`.
void draw_lanes(const WarpView& view, const WarpReplay* replay, const std::string& why_none, std::size_t pane);

// Under that: the pane's counts.
float counts_table_height();
void draw_counts_table(const Workspace& workspace, std::size_t pane);

// A pane's counts for as many items as a warp has lanes, in which a request is what one item's thread makes.
struct CountsOfItems {
  std::string items;  // "32 cells", or "launch"
  double global_requests = 0;
  double sectors = 0;
  double shared_requests = 0;
  double conflicts = 0;
  double instructions = 0;
  double active_lanes = 0;
};
// Multiplies each count of `total` by `scale`.
CountsOfItems counts_for(std::string items, const simulator::Counters& total, double scale);
std::optional<CountsOfItems> counts_of_items(const Workspace& workspace, std::size_t pane);
// `scope` begins the tooltip: "For each 32 cells in one generation".
void draw_counts(const CountsOfItems& counts, bool sampled, const std::string& scope, std::size_t pane);
// With about three digits: "9", "1.31", "2,040".
std::string format_figure(double value);

// In the side panel: the warp, the access, and the key to the colours. The first returns how many warps to move on, and
// `advice` ends its tooltip.
int draw_warp_row(const WarpReplay& replay, const std::string& advice);
void draw_access_row(WarpView& view, const WarpReplay& replay);
void draw_warp_key();

}  // namespace warpscope::ui
