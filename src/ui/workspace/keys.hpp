#pragma once

#include <imgui.h>

#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {

// Whether `key` was pressed with Ctrl in this frame. It counts even if Ctrl was released again within the frame.
bool pressed_with_ctrl(ImGuiKey key);
// Whether Shift is down, or was released within this frame.
bool shift_held();

// Handles the keys that run the panes and move the camera, and then the workload's keys. The bindings follow those of
// Golly, the Life simulator.
void handle_run_keys(Workspace& workspace);

// The keys and mouse actions of a workload's tab.
std::vector<KeyHelp> key_help_of(const Workspace& workspace);
// Draws a tab's, and after them those that work everywhere.
void draw_key_help(std::vector<KeyHelp> rows);

}  // namespace warpscope::ui
