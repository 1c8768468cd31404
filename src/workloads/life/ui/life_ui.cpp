#include "workloads/life/ui/life_ui.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ui/widgets.hpp"
#include "ui/workspace.hpp"
#include "workloads/life/cells.hpp"
#include "workloads/life/palette.hpp"

namespace warpscope::life {

void LifeUi::draw_setup(ui::Workspace& /*workspace*/) {
  ui::row_label("Mouse");
  const auto tool = ui::segmented("tool",
                                  {{"Draw", "The left button draws, or erases if it starts on a live cell (F2)"},
                                   {"Pan", "The left button moves the view, as the other two always do (F5)"}},
                                  drawing_ ? 0 : 1);
  if (tool) drawing_ = *tool == 0;
}

bool LifeUi::drag(const ui::Drag& drag, ui::Workspace& workspace) {
  if (!drawing_) return false;
  const Point cell{std::llround(std::floor(drag.point.x)), std::llround(std::floor(drag.point.y))};
  if (drag.starts || !ink_) {
    ink_ = std::make_shared<std::optional<bool>>();
    last_cell_ = cell;
  } else if (cell == last_cell_) {
    return true;
  }
  const Edit stroke = [from = last_cell_, to = cell, ink = ink_](Run& run, Context& context) {
    std::optional<bool>& alive = *ink;
    if (!alive.has_value()) alive = !is_alive(run, from, context);
    draw_line(run, from, to, *alive, context);
  };
  workspace.engine().post([stroke](Session& session) { session.edit(stroke); });
  last_cell_ = cell;
  return true;
}

void LifeUi::handle_keys() {
  if (ImGui::IsKeyPressed(ImGuiKey_F2)) drawing_ = true;
  if (ImGui::IsKeyPressed(ImGuiKey_F5)) drawing_ = false;
}

std::vector<ui::KeyHelp> LifeUi::key_help() const {
  return {{"Left drag", "Draw cells, or erase if it starts on a live one"},
          {"F2  and  F5", "Make the left button draw, or pan"}};
}

std::vector<ui::Legend> LifeUi::legends(const ui::Workspace& workspace) const {
  if (workspace.view.scale >= 1) return {};
  return {{"Alive", "1 cell", fmt::format("{:.0f}%", 100 * brightest_density),
           [](float place) { return density_colour(place * brightest_density); }}};
}

}  // namespace warpscope::life
