#pragma once

#include <imgui.h>

#include "ui/workspace.hpp"

namespace warpscope::ui {

// A pane's picture at the cursor, and the mouse on it: zooming, panning and the workload's tool.
void draw_picture(Workspace& workspace, std::size_t pane, ImVec2 size);

// In the lower right corner of the last item.
void draw_legend(const Legend& legend);

}  // namespace warpscope::ui
