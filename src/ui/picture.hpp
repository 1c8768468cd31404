#pragma once

#include <imgui.h>

#include "ui/workspace.hpp"

namespace warpscope::ui {

// A pane's picture at the cursor, and the mouse on it: zooming, panning and the workload's tool.
void draw_picture(Workspace& workspace, std::size_t pane, ImVec2 size);

// In the upper left corner of the last item.
void draw_caption(const std::string& text);
// In its lower right corner, `row` legends up.
void draw_legend(const Legend& legend, int row);

}  // namespace warpscope::ui
