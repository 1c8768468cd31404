#include "ui/shell/layout.hpp"

#include <algorithm>
#include <cmath>

#include "ui/panels/panels.hpp"
#include "ui/panes/panes.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

// A panel's length in pixels: what the user asked for, as far as `most` allows.
float pixels(float wanted_ems, float most) { return std::round(std::max(std::min(em(wanted_ems), most), em(4))); }

void resize(float& ems, float shown, float dragged) {
  if (dragged != 0) ems = (shown + dragged) / em(1);
}

}  // namespace

void WindowLayout::show_report(std::shared_ptr<const Report> report, std::string name) {
  race_.show(std::move(report), std::move(name));
  wants_race_ = true;
}

void WindowLayout::show_side(Side side, Workspace& workspace) {
  side_ = side;
  workspace.show_warps(side == Side::warps);
}

RacePanel::FileAction WindowLayout::draw_side_tabs(Workspace& workspace, EditorState* editor) {
  // The tabs keep their size and stay at the right, so that they do not move when the panel's width changes with them.
  const float padding = ImGui::GetStyle().WindowPadding.x;
  const float width = std::min(em(14.3F), ImGui::GetWindowWidth() - 2 * padding);
  ImGui::SetCursorPosX(ImGui::GetWindowWidth() - padding - width);
  ImGui::BeginChild("tabs", {width, ImGui::GetFrameHeight()});
  const auto tab = segmented("side",
                             {{"Compare", "Where the panes differ, and their live speeds"},
                              {"Warps", "What one warp does, load by load and line by line"},
                              {"Race", "Careful timings, and what limits each kernel"},
                              {"Source", "Two implementations' code side by side, or your own kernel"}},
                             static_cast<std::size_t>(side_));
  ImGui::EndChild();
  if (tab) show_side(static_cast<Side>(*tab), workspace);
  ImGui::Dummy({0, em(0.1F)});
  if (side_ == Side::warps) warps_.draw(workspace);
  if (side_ == Side::compare) draw_compare_panel(workspace);
  if (side_ == Side::source) source_.draw(workspace, editor);
  return side_ == Side::race ? race_.draw(workspace) : RacePanel::FileAction::none;
}

// Each workload's tab has a Warps view of its own, which a scene may open too.
void WindowLayout::follow_requests(Tab& tab) {
  Workspace& workspace = tab.workspace();
  if (workspace.warps.open != (side_ == Side::warps)) side_ = workspace.warps.open ? Side::warps : Side::compare;
  if (std::exchange(wants_race_, false)) show_side(Side::race, workspace);
  if (tab.editor() != nullptr && std::exchange(tab.editor()->show_requested, false)) show_side(Side::source, workspace);
}

RacePanel::FileAction WindowLayout::draw(Tab& tab, const render::Display& display) {
  follow_requests(tab);
  Workspace& workspace = tab.workspace();
  const float gap = std::round(em(0.35F));
  const ImVec2 corner{gap, ImGui::GetCursorPosY() + gap};
  const float width = ImGui::GetWindowWidth() - 2 * gap;
  const float status_top = ImGui::GetWindowHeight() - ImGui::GetFrameHeight() - gap / 2;
  const float height = std::max(std::floor(status_top) - corner.y, em(8));

  const std::optional<float> workload_plots = workspace.ui().plots_height();
  const bool has_plot = side_ != Side::warps && (workload_plots || !workspace.workload().about().readings.empty());
  PlotHeight& plot_height = plot_heights_[&workspace.workload()];
  const float asked_ems = workload_plots.value_or(8.5F);
  plot_height.shown += asked_ems - std::exchange(plot_height.asked, asked_ems);
  float& plot_ems = plot_height.shown;
  EditorState* editor = tab.editor();
  const bool editing = side_ == Side::source && editor != nullptr && editor->editing;
  float& side_ems = editing ? editor_width_ : side_widths_.at(static_cast<std::size_t>(side_));
  // Code beside the panes needs the Setup panel's room too, unless the window is very wide.
  const bool shows_code = side_ == Side::source || side_ == Side::warps;
  const bool has_setup = !shows_code || width > em(side_ems + setup_width_ + (side_ == Side::warps ? 56.0F : 24.0F));
  const float setup = has_setup ? pixels(setup_width_, width * 0.3F) : -gap;
  const float side = pixels(side_ems, width - setup - em(side_ == Side::source ? 20 : 16));
  // In a low window the plot shrinks first, so that the panes keep some height.
  const float plot = has_plot ? pixels(plot_ems, std::min(height * 0.5F, height - em(17))) : -gap;
  const ImVec2 panes_corner{corner.x + setup + gap, corner.y};
  const ImVec2 panes{std::max(width - setup - side - 2 * gap, em(4)), height - plot - gap};

  if (has_setup) {
    ImGui::SetCursorPos(corner);
    begin_panel("setup", {setup, height});
    ImGui::BeginDisabled(workspace.racing());
    draw_setup_panel(workspace);
    ImGui::EndDisabled();
    ImGui::EndChild();
    ImGui::SetCursorPos({corner.x + setup, corner.y});
    resize(setup_width_, setup, splitter("setup splitter", {gap, height}));
  }

  ImGui::SetCursorPos(panes_corner);
  ImGui::BeginChild("panes", panes, ImGuiChildFlags_None, ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
  draw_panes(workspace);
  ImGui::EndChild();

  // The Compare tab ends above the plot, which then has the full width. The other tabs take the full height.
  const bool tall_side = side_ != Side::compare;
  const float side_height = tall_side ? height : panes.y;
  ImGui::SetCursorPos({panes_corner.x + panes.x, corner.y});
  resize(side_ems, side, -splitter("side splitter", {gap, side_height}));
  ImGui::SetCursorPos({panes_corner.x + panes.x + gap, corner.y});
  begin_panel("side", {side, side_height});
  const RacePanel::FileAction file_action = draw_side_tabs(workspace, editor);
  ImGui::EndChild();

  if (has_plot) {
    const float plot_width = tall_side ? panes.x : width - setup - gap;
    ImGui::SetCursorPos({panes_corner.x, corner.y + panes.y});
    resize(plot_ems, plot, -splitter("plot splitter", {plot_width, gap}));
    ImGui::SetCursorPos({panes_corner.x, corner.y + panes.y + gap});
    begin_panel("plot", {plot_width, plot}, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (workspace.loaded() && workload_plots) {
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
  return file_action;
}

}  // namespace warpscope::ui
