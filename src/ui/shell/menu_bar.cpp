// The shell's menu bar: the menus, the tabs, and the playback controls beside them.

#include <algorithm>

#include "core/text.hpp"
#include "ui/files/text_size.hpp"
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

// Says what the program is for, at as much length as there is room for.
void draw_purpose(float top, float room) {
  for (const char* purpose : {"See what CUDA code does, and why it is wrong or slow. Drop in your own .cu file.",
                              "See what CUDA code does. Drop in yours."}) {
    if (width_of(purpose) + em(1) > room) continue;
    ImGui::SetCursorPos({ImGui::GetCursorPosX() + em(0.3F), top});
    ImGui::GetWindowDrawList()->AddText({ImGui::GetCursorScreenPos().x, top + ImGui::GetStyle().FramePadding.y},
                                        colours::faint, purpose);
    ImGui::Dummy({width_of(purpose), ImGui::GetFrameHeight()});
    explain("purpose", "Any CUDA program runs in the Program tab, with or without a GPU. Help lists the lessons");
    return;
  }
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
    if (menu_item(name, keys, tooltip)) show_dialog(kind);
  };
  ImGui::BeginDisabled(workspace().racing());
  item("Open…", "Ctrl+O", "A program, a kernel, an input, a scene or a report. Or drop one on the window", Kind::open);
  draw_recent_menu();
  ImGui::Separator();
  if (!shows_programs_)
    item("Save result…", "Ctrl+S", "Write the first pane's result in the workload's own format", Kind::save);
  item("Save scene…", "Ctrl+E", "The parameters, panes, camera and any edited state, to open again", Kind::save_scene);
  ImGui::EndDisabled();
  if (!shows_programs_ && menu_item("Copy as command", "Ctrl+K", "The command line that opens what is on the screen"))
    copy_command();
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

void Shell::draw_text_size_menu() {
  if (!menu("Text size")) return;
  for (const int percent : text_sizes) {
    const std::string name = std::to_string(percent) + '%';
    if (menu_item(name.c_str(), nullptr, "Larger text suits a projector. It is kept for next time",
                  percent == gui_.text_size))
      attempt([&] { save_text_size(gui_.text_size = percent); });
  }
  ImGui::EndMenu();
}

void Shell::draw_view_menu() {
  draw_text_size_menu();
  if (menu_item("Fit", "F", "Show everything")) shows_programs_ ? programs().fit() : workspace().fit();
  if (shows_programs_) return;
  View& view = workspace().view;
  bool& work = workspace().comparison.shows_work;
  if (menu_item("Grid lines", "L", "They show when you zoom in", view.grid)) view.grid = !view.grid;
  if (menu_item("The work", "W", "How each pane divides it", work)) work = !work;
}

void Shell::draw_help_menu() {
  if (menu_item("Keys and mouse", "?", "List the shortcuts")) show_dialog(Dialogs::Kind::keys);
  ImGui::Separator();
  label("Lessons", colours::text, Font::bold);
  if (const std::optional<std::string> name = draw_lesson_items()) {
    attempt([&] { open_program(*name); });
    ImGui::CloseCurrentPopup();
  }
}

void Shell::draw_menus() {
  for (const auto& [name, draw_items] : {std::pair("File", &Shell::draw_file_menu),
                                         {"View", &Shell::draw_view_menu},
                                         {"Help", &Shell::draw_help_menu}}) {
    if (!menu(name)) continue;
    (this->*draw_items)();
    ImGui::EndMenu();
  }
}

void Shell::draw_tab_buttons(float top) {
  const auto tab_button = [&](const std::string& title, bool is_shown, std::string_view tooltip) {
    ImGui::SetCursorPosY(top);
    const bool clicked = lit_button(title, is_shown, em(4.5F));
    explain(title, tooltip);
    return clicked;
  };
  for (std::size_t index = 0; index < workloads_.size(); ++index) {
    const Workload::Description& about = workloads_[index]->about();
    if (tab_button(about.title, index == active_ && !shows_programs_, about.summary))
      attempt([&] { activate({index}); });
  }
  if (tab_button("Program", shows_programs_, "Your own CUDA program, or a lesson")) shows_programs_ = true;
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
  draw_tab_buttons(button_top);
  draw_purpose(button_top, ImGui::GetWindowWidth() - transport_width_ - ImGui::GetCursorPosX());

  const float start = std::max(ImGui::GetCursorPosX(), ImGui::GetWindowWidth() - transport_width_);
  ImGui::SetCursorPos({start, button_top});
  ImGui::BeginChild("transport", {0, 0}, ImGuiChildFlags_AutoResizeX | ImGuiChildFlags_AutoResizeY,
                    ImGuiWindowFlags_NoBackground);
  if (!shows_programs_) draw_transport(workspace());
  ImGui::EndChild();
  transport_width_ = ImGui::GetItemRectSize().x + padding.x;
  ImGui::EndDisabled();
  ImGui::EndMainMenuBar();
}

}  // namespace warpscope::ui
