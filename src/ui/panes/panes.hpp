#pragma once

#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {

// Fills the ImGui window that is open with the panes: each picture, with its picker above and its time below.
void draw_panes(Workspace& workspace);

}  // namespace warpscope::ui
