#pragma once

#include <vector>

#include "ui/panes/picture.hpp"

namespace warpscope::ui {

// Draws a pane's decomposition over its picture: blocks, warps, halos and streams. Returns lines of text that summarise
// the decomposition, or say which block and thread compute the hovered item.
std::vector<ColouredText> draw_work_overlay(const Workspace& workspace, std::size_t pane, const Screen& screen);

// Draws the key to the overlay's colours, in a panel. Blocks are not listed, since they have their pane's colour.
void draw_work_key();

}  // namespace warpscope::ui
