#pragma once

#include <imgui.h>

#include "ui/widgets/screen.hpp"
#include "ui/workspace/workspace.hpp"

namespace warpscope::ui {

// Reserves room for a picture at ImGui's cursor, and handles the mouse on it: zooming, panning and WorkloadUi::drag().
Screen add_picture(Workspace& workspace, std::size_t pane, ImVec2 size);

// Draws Workspace::surface(slot), inside the present clip rectangle.
void draw_surface(const Workspace& workspace, std::size_t slot, const Screen& screen, Pixel tint = IM_COL32_WHITE);

// Draws the text in the picture's upper left corner.
void draw_caption(std::string text, const Screen& screen);
// Where draw_caption() would put the text.
Rect caption_area(const std::string& text, const Screen& screen);
// Stacks the legends in the picture's lower or upper right corner, with the first outermost.
void draw_legends(const std::vector<Legend>& legends, const Screen& screen);

// Draws a card, which is lines of text on a background of their own, in the picture's upper or lower left corner.
void draw_card(std::vector<ColouredText> lines, bool at_top, const Screen& screen);

}  // namespace warpscope::ui
