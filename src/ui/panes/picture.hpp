#pragma once

#include <imgui.h>

#include "ui/widgets/screen.hpp"
#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {

// Takes the room for a picture at the cursor, and handles the mouse on it: zooming, panning and the workload's tool.
Screen add_picture(Workspace& workspace, std::size_t pane, ImVec2 size);

// One of the workspace's surfaces, inside the present clip rectangle.
void draw_surface(const Workspace& workspace, std::size_t slot, const Screen& screen);

// In the upper left corner.
void draw_caption(const std::string& text, const Screen& screen);
// In the lower right corner, the first at the bottom.
void draw_legends(const std::vector<Legend>& legends, const Screen& screen);

// Lines of text on a ground of their own, at the left of the top or the bottom.
void draw_card(std::vector<ColouredText> lines, bool at_top, const Screen& screen);

}  // namespace warpscope::ui
