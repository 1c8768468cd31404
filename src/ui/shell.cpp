#include "ui/shell.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "ui/keys.hpp"
#include "ui/panels.hpp"
#include "ui/widgets.hpp"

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

Shell::Shell(render::Window& window, std::vector<WorkloadEntry> entries, gpu::Probe probe, render::Display display,
             const Launch& launch)
    : window_(window),
      entries_(std::move(entries)),
      probe_(std::move(probe)),
      display_(std::move(display)),
      gui_(window),
      workspaces_(entries_.size()) {
  activate(launch);
}

void Shell::activate(const Launch& launch) {
  active_ = launch.workload;
  if (workspaces_[active_]) return;
  workspaces_[active_] = std::make_unique<Workspace>(entries_[active_], probe_, display_.path);
  workspace().engine().post([launch, preset = workspace().presets().front()](Session& session) {
    session.load(launch.problem ? launch.problem : session.workload().prepare(preset.values, {}), launch.entrants);
    session.set_running(true);
  });
}

void Shell::open_file(const std::string& path) {
  try {
    activate({reader_of(entries_, path, active_)});
    workspace().open_file(path);
  } catch (const BadInput& error) {
    workspace().show({describe(error), true});
  }
}

// Frames go on briefly after the last input, for tooltips and for ImGui's layout to settle.
bool Shell::asleep() const {
  constexpr double settling_seconds = 0.8;
  return window_.minimised() || (!workspace().busy() && quiet_.seconds() > settling_seconds);
}

void Shell::wait() {
  if (asleep()) {
    window_.wait_for_event();
    quiet_ = {};
  }
  window_.pace();
}

void Shell::frame(Image* capture) {
  window_.poll_events();
  if (const auto dropped = window_.take_dropped_file()) open_file(*dropped);
  workspace().refresh();
  gui_.begin_frame();
  if (gui_.saw_input()) quiet_ = {};
  handle_keys();

  draw_menu_bar();
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->Pos);
  ImGui::SetNextWindowSize(ImGui::GetMainViewport()->Size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::Begin("workspace", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  ImGui::SetCursorPos({0, menu_bar_height_});
  layout_.draw(workspace(), display_);
  const auto chosen = dialogs_.draw(workspace());
  ImGui::End();

  workspace().request_pictures();
  if (chosen) open_file(*chosen);
  update_title();
  gui_.end_frame();
  if (capture != nullptr) *capture = window_.read_frame();
  window_.present();
}

void Shell::handle_keys() {
  if (pressed_with_ctrl(ImGuiKey_Q)) window_.close();
  if (ImGui::GetIO().WantTextInput || dialogs_.showing()) return;
  if (pressed_with_ctrl(ImGuiKey_O)) dialogs_.show(Dialogs::Kind::open);
  if (pressed_with_ctrl(ImGuiKey_S)) dialogs_.show(Dialogs::Kind::save);
  if (ImGui::GetIO().InputQueueCharacters.contains('?')) dialogs_.show(Dialogs::Kind::keys);
  handle_run_keys(workspace());
}

void Shell::draw_menus() {
  if (menu("File")) {
    if (menu_item("Open…", "Ctrl+O", "Or drop a file on the window")) dialogs_.show(Dialogs::Kind::open);
    if (menu_item("Save…", "Ctrl+S", "Write the first pane's state to a file")) dialogs_.show(Dialogs::Kind::save);
    if (menu_item("Quit", "Ctrl+Q", "Close Warpscope")) window_.close();
    ImGui::EndMenu();
  }
  if (menu("View")) {
    View& view = workspace().view;
    if (menu_item("Fit", "F", "Show everything")) workspace().fit();
    if (menu_item("Grid lines", "L", "They show when you zoom in", view.grid)) view.grid = !view.grid;
    ImGui::EndMenu();
  }
  if (menu("Help")) {
    if (menu_item("Keys and mouse", "?", "List the shortcuts")) dialogs_.show(Dialogs::Kind::keys);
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

  const float button_top = (menu_bar_height_ - ImGui::GetFrameHeight()) / 2;
  ImGui::Dummy({em(1), 0});
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const Workload::Description& about = entries_[index].workload->about();
    ImGui::SetCursorPosY(button_top);
    ImGui::PushStyleColor(ImGuiCol_Button, index == active_ ? colours::selected : colours::field);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, index == active_ ? colours::selected : colours::hovered);
    if (ImGui::Button(about.title.c_str(), {em(4.5F), 0})) activate({index});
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
  ImGui::EndMainMenuBar();
}

void Shell::update_title() {
  const Workload& workload = workspace().workload();
  std::string subject = workload.about().title;
  const Parameter* input = workload.parameter(Parameter::Role::input);
  if (input != nullptr && workspace().loaded()) {
    const std::string& path = workspace().snapshot().problem->settings.text(input->name);
    if (!path.empty()) subject = one_line(path.substr(path.find_last_of('/') + 1));
  }
  window_.set_title(subject + " - Warpscope");
}

}  // namespace warpscope::ui
