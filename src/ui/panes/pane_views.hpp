#pragma once

#include <imgui.h>

#include "ui/workspace/workspace.hpp"

// These functions draw a picture at ImGui's cursor, with everything that goes over it: marks, legends and the values
// under the mouse.
namespace warpscope::ui {

void draw_single(Workspace& workspace, std::size_t pane, ImVec2 size);

// Draws the baseline and the other pane in one picture, as a wipe, a flip or a difference map.
void draw_pair(Workspace& workspace, ImVec2 size);

}  // namespace warpscope::ui
