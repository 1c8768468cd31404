#include "ui/layout.hpp"

#include <algorithm>
#include <cmath>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace warpscope::ui {
namespace {

// A panel's length in pixels: what the user asked for, as far as `most` allows.
float pixels(float wanted_ems, float most) { return std::round(std::max(std::min(em(wanted_ems), most), em(4))); }

void resize(float& ems, float shown, float dragged) {
  if (dragged != 0) ems = (shown + dragged) / em(1);
}

}  // namespace

void Layout::draw_side_tabs(const Workspace& workspace) {
  const auto tab =
      segmented("side", {{"Race", "The panes' throughput, side by side"}, {"Source", "The chosen pane's code"}},
                showing_source_ ? 1 : 0);
  if (tab) showing_source_ = *tab == 1;
  ImGui::Dummy({0, em(0.1F)});
  if (showing_source_) {
    draw_source_panel(workspace);
  } else {
    draw_race_panel(workspace);
  }
}

void Layout::draw(Workspace& workspace, const render::Display& display) {
  const float gap = std::round(em(0.35F));
  const ImVec2 corner{gap, ImGui::GetCursorPosY() + gap};
  const float width = ImGui::GetWindowWidth() - 2 * gap;
  const float status_top = ImGui::GetWindowHeight() - ImGui::GetFrameHeight() - gap / 2;
  const float height = std::max(std::floor(status_top) - corner.y, em(8));

  const std::optional<float> own_plots = workspace.ui().plots_height();
  const bool has_plot = own_plots || !workspace.workload().about().readings.empty();
  float& plot_ems = plot_heights_.try_emplace(&workspace.workload(), own_plots.value_or(8.5F)).first->second;
  float& side_ems = showing_source_ ? source_width_ : race_width_;
  const float setup = pixels(setup_width_, width * 0.3F);
  const float side = pixels(side_ems, width * 0.45F);
  const float plot = has_plot ? pixels(plot_ems, height * 0.5F) : -gap;
  const ImVec2 panes_corner{corner.x + setup + gap, corner.y};
  const ImVec2 panes{std::max(width - setup - side - 2 * gap, em(4)), height - plot - gap};

  ImGui::SetCursorPos(corner);
  begin_panel("setup", {setup, height});
  draw_setup_panel(workspace);
  ImGui::EndChild();
  ImGui::SetCursorPos({corner.x + setup, corner.y});
  resize(setup_width_, setup, splitter("setup splitter", {gap, height}));

  ImGui::SetCursorPos(panes_corner);
  ImGui::BeginChild("panes", panes, ImGuiChildFlags_None, ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
  draw_panes(workspace);
  ImGui::EndChild();

  ImGui::SetCursorPos({panes_corner.x + panes.x, corner.y});
  resize(side_ems, side, -splitter("side splitter", {gap, panes.y}));
  ImGui::SetCursorPos({panes_corner.x + panes.x + gap, corner.y});
  begin_panel("side", {side, panes.y});
  draw_side_tabs(workspace);
  ImGui::EndChild();

  if (has_plot) {
    const float plot_width = width - setup - gap;
    ImGui::SetCursorPos({panes_corner.x, corner.y + panes.y});
    resize(plot_ems, plot, -splitter("plot splitter", {plot_width, gap}));
    ImGui::SetCursorPos({panes_corner.x, corner.y + panes.y + gap});
    begin_panel("plot", {plot_width, plot}, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (workspace.loaded() && own_plots) {
      workspace.ui().draw_plots(workspace);
    } else if (workspace.loaded()) {
      draw_plot_panel(workspace);
    }
    ImGui::EndChild();
  }

  ImGui::SetCursorPos({2 * gap, status_top + gap / 2});
  ImGui::BeginChild("status", {width - 2 * gap, ImGui::GetTextLineHeight()}, ImGuiChildFlags_None,
                    ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
  draw_status_bar(workspace, display);
  ImGui::EndChild();

  draw_notice(workspace, {panes_corner.x + panes.x / 2, corner.y + em(2.6F)}, panes.x - em(2));
}

}  // namespace warpscope::ui
