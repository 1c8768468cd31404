#pragma once

#include "ui/workspace.hpp"

namespace warpscope::ui {

// The keys that run the panes and move the camera. They are Golly's.
void handle_run_keys(Workspace& workspace);

// The table of all keys and mouse actions.
void draw_key_help(const Workspace& workspace);

}  // namespace warpscope::ui
