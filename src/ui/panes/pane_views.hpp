#pragma once

#include <imgui.h>

#include "ui/workspace/workspace.hpp"

// The pictures at the cursor, with all that is drawn over them.
namespace warpscope::ui {

void draw_single(Workspace& workspace, std::size_t pane, ImVec2 size);

// The baseline and the other pane as a wipe, a flip or a difference map.
void draw_pair(Workspace& workspace, ImVec2 size);

}  // namespace warpscope::ui
