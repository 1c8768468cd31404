#pragma once

#include <imgui.h>

#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {

// Ctrl and this key, even if Ctrl came up again within the frame.
bool pressed_with_ctrl(ImGuiKey key);
// The same for Shift, whatever the key.
bool shift_held();

// The keys that run the panes and move the camera. They are Golly's.
void handle_run_keys(Workspace& workspace);

// The table of all keys and mouse actions.
void draw_key_help(const Workspace& workspace);

}  // namespace warpscope::ui
