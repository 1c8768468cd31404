#pragma once

#include <imgui.h>

#include "render/display_path.hpp"
#include "ui/workspace/workspace.hpp"

// The panels that every workload shares. Each fills the ImGui window that is open, and is defined in the file of the
// same name.
namespace warpscope::ui {

// The playback controls in the menu bar: reset, run or pause, step, and speed.
void draw_transport(Workspace& workspace);
void draw_setup_panel(Workspace& workspace);
// These two are parts of that panel, which the Warps tab has too.
void draw_knob_controls(Workspace& workspace);
void show_usual_panes(Workspace& workspace, Where where);
void draw_notice(Workspace& workspace, ImVec2 top_centre, float widest);
void draw_plot_panel(const Workspace& workspace);
void draw_compare_panel(Workspace& workspace);
void draw_live_rates(const Workspace& workspace);
void draw_status_bar(const Workspace& workspace, const render::Display& display);

}  // namespace warpscope::ui
