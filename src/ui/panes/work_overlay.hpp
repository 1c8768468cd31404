#pragma once

#include <vector>

#include "ui/panes/picture.hpp"

namespace warpscope::ui {

// Draws how a pane divides its work over its picture. Returns the lines that say so, and who computes the hovered item.
std::vector<ColouredText> draw_work_overlay(const Workspace& workspace, std::size_t pane, const Screen& screen);

// The key to its colours, for a panel. Blocks have their pane's.
void draw_work_key();

}  // namespace warpscope::ui
