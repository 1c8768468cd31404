// The shell's menu bar: the menus, the workloads' tabs, and the playback controls beside them.

#include <algorithm>

#include "core/text.hpp"
#include "ui/panels/panels.hpp"
#include "ui/shell/shell.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

bool menu(const char* name) {
  const bool open = ImGui::BeginMenu(name);
  if (!open) mark(name);
  return open;
}

bool menu_item(const char* name, const char* keys, const char* tooltip, bool checked = false) {
  const bool clicked = ImGui::MenuItem(name, keys, checked);
  explain(name, tooltip);
  return clicked;
}

}  // namespace

void Shell::draw_recent_menu() {
  if (recent_.paths().empty() || !menu("Open recent")) return;
  std::optional<std::string> chosen;
  for (const std::string& path : recent_.paths()) {
    ImGui::PushID(path.c_str());
    if (text_row("recent " + path, one_line(path), false)) chosen = path;
    ImGui::PopID();
  }
  ImGui::EndMenu();
  if (chosen) open_files({*chosen});
}

void Shell::draw_file_menu() {
  using Kind = Dialogs::Kind;
  const auto item = [&](const char* name, const char* keys, const char* tooltip, Kind kind) {
    if (menu_item(name, keys, tooltip)) dialogs_.show(kind, workspace());
  };
  ImGui::BeginDisabled(workspace().racing());
  item("Open…", "Ctrl+O", "An input, a scene, a report or a kernel. Or drop one on the window", Kind::open);
  draw_recent_menu();
  ImGui::Separator();
  item("Save result…", "Ctrl+S", "Write the first pane's result in the workload's own format", Kind::save);
  item("Save scene…", "Ctrl+E", "The parameters, panes, camera and any edited state, to open again", Kind::save_scene);
  ImGui::EndDisabled();
  if (menu_item("Copy as command", "Ctrl+K", "The command line that opens what is on the screen")) copy_command();
  ImGui::Separator();
  item("Screenshot…", "F12", "Save the window as a PNG file", Kind::screenshot);
  if (!frames_.recording()) {
    item("Record frames…", nullptr, "Save each new picture as a numbered PNG file, for a clip", Kind::clip);
  } else if (menu_item("Stop recording", "Esc", "End the clip")) {
    workspace().show(frames_.stop_clip());
  }
  ImGui::Separator();
  if (menu_item("Quit", "Ctrl+Q", "Close Warpscope")) quit();
}

void Shell::draw_menus() {
  if (menu("File")) {
    draw_file_menu();
    ImGui::EndMenu();
  }
  if (menu("View")) {
    View& view = workspace().view;
    bool& work = workspace().comparison.shows_work;
    if (menu_item("Fit", "F", "Show everything")) workspace().fit();
    if (menu_item("Grid lines", "L", "They show when you zoom in", view.grid)) view.grid = !view.grid;
    if (menu_item("The work", "W", "How each pane divides it", work)) work = !work;
    ImGui::EndMenu();
  }
  if (menu("Help")) {
    if (menu_item("Keys and mouse", "?", "List the shortcuts")) dialogs_.show(Dialogs::Kind::keys, workspace());
    ImGui::EndMenu();
  }
}

void Shell::draw_menu_bar() {
  // A taller bar than ImGui's own, with its items in the middle.
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 2.5F * padding.y);
  const bool shown = ImGui::BeginMainMenuBar();
  menu_bar_height_ = ImGui::GetFrameHeight();
  ImGui::PopStyleVar();
  if (!shown) return;
  draw_menus();

  ImGui::BeginDisabled(workspace().racing());
  const float button_top = (menu_bar_height_ - ImGui::GetFrameHeight()) / 2;
  ImGui::Dummy({em(1), 0});
  for (std::size_t index = 0; index < workloads_.size(); ++index) {
    const Workload::Description& about = workloads_[index]->about();
    ImGui::SetCursorPosY(button_top);
    ImGui::PushStyleColor(ImGuiCol_Button, index == active_ ? colours::selected : colours::field);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, index == active_ ? colours::selected : colours::hovered);
    if (ImGui::Button(about.title.c_str(), {em(4.5F), 0})) attempt([&] { activate({index}); });
    ImGui::PopStyleColor(2);
    explain(about.title, about.summary);
  }

  const float start = std::max(ImGui::GetCursorPosX(), ImGui::GetWindowWidth() - transport_width_);
  ImGui::SetCursorPos({start, button_top});
  ImGui::BeginChild("transport", {0, 0}, ImGuiChildFlags_AutoResizeX | ImGuiChildFlags_AutoResizeY,
                    ImGuiWindowFlags_NoBackground);
  draw_transport(workspace());
  ImGui::EndChild();
  transport_width_ = ImGui::GetItemRectSize().x + padding.x;
  ImGui::EndDisabled();
  ImGui::EndMainMenuBar();
}

}  // namespace warpscope::ui
