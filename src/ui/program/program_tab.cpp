#include "ui/program/program_tab.hpp"

#include <fmt/format.h>

#include <cmath>

#include "ui/widgets/gui.hpp"

namespace warpscope::ui {
namespace {

using ProgramSide = ProgramWorkspace::Side;

// Draws the bar between two panels, and moves the share of `room` that one of them has.
void share_by_splitter(const char* id, ImVec2 corner, ImVec2 size, float& share, float room) {
  ImGui::SetCursorPos(corner);
  share = std::clamp(share + splitter(id, size) / room, 0.15F, 0.8F);
}

}  // namespace

ProgramAction ProgramTab::draw_welcome() {
  ImGui::SetCursorPos({std::max((ImGui::GetWindowWidth() - em(38)) / 2, 0.0F),
                       std::max((ImGui::GetWindowHeight() - em(26)) / 2, em(1))});
  ImGui::BeginChild("welcome", {em(38), 0});
  label("Your own program", colours::text, Font::bold);
  paragraph(
      "Drop any .cu file that has a main on this window. It is built and run as it is, and you see its arrays as "
      "pictures, what each warp does, and the line on which it is wrong or slow.",
      colours::text);
  const bool opens = button("Open a program…", "Choose a .cu file (Ctrl+O)");
  ImGui::Dummy({0, em(0.6F)});
  label("Or start from a lesson", colours::text, Font::bold);
  if (const std::optional<std::string> name = draw_lesson_items())
    workspace_.attempt([&] { workspace_.open({{.sources = {*name}}, workspace_.usual_options()}); });
  ImGui::EndChild();
  return opens ? ProgramAction::open : ProgramAction::none;
}

ProgramAction ProgramTab::draw_left() {
  const ProgramAction action = draw_program_bar(workspace_);
  if (workspace_.programs.empty()) return action;
  ImGui::BeginChild("sides", {ImGui::GetContentRegionAvail().x - em(4.2F), ImGui::GetFrameHeight()});
  const auto side = segmented("program side",
                              {{"Code", "Edit the program"},
                               {"Warps", "What one warp does, load by load and line by line"},
                               {"Race", "Careful timings of the panes' launches"}},
                              static_cast<std::size_t>(workspace_.side));
  ImGui::EndChild();
  if (side) workspace_.show_side(static_cast<ProgramSide>(*side));
  ImGui::SameLine();
  ImGui::BeginDisabled(workspace_.side == ProgramSide::race);
  checkbox("PTX", shows_ptx_, "Show the instructions that the marked line became");
  ImGui::EndDisabled();

  const float below = constants_height(workspace_.program());
  ImGui::BeginChild("side", {0, -below});
  switch (workspace_.side) {
    case ProgramSide::code: draw_code_side(workspace_, shows_ptx_); break;
    case ProgramSide::warps: warps_.draw(workspace_, shows_ptx_); break;
    case ProgramSide::race: race_.draw(workspace_); break;
  }
  ImGui::EndChild();
  if (below > 0) draw_constants_panel(workspace_.program());
  return action;
}

void ProgramTab::draw_status() const {
  const bool is_on_card =
      workspace_.programs.empty() ? workspace_.probe.device.has_value() : workspace_.program().options.card.has_value();
  label(is_on_card && workspace_.probe.device ? workspace_.probe.device->name + "  ·  results and times are the card's"
                                              : "The simulator  ·  it counts, and never gives a time",
        colours::faint);
  mark("display path");
  for (const auto& program : workspace_.programs) {
    if (!program->is_running()) continue;
    const std::string text = fmt::format(
        "{}: {}…", program->title(), program->progress().activity.starts_with("compiling") ? "compiling" : "running");
    align_right(width_of(text));
    label(text, colours::faint);
    break;
  }
}

ProgramAction ProgramTab::draw() {
  const float gap = std::round(em(0.35F));
  const ImVec2 corner{gap, ImGui::GetCursorPosY() + gap};
  const float width = ImGui::GetWindowWidth() - 2 * gap;
  const float status_top = std::floor(ImGui::GetWindowHeight() - ImGui::GetFrameHeight() - gap / 2);
  const float height = std::max(status_top - corner.y, em(8));
  const auto panel = [&](const char* id, ImVec2 place, ImVec2 size, const auto& draw_inside) {
    ImGui::SetCursorPos(place);
    begin_panel(id, {std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
    draw_inside();
    ImGui::EndChild();
  };

  ProgramAction action = ProgramAction::none;
  const float left = std::round(width * left_share_);
  if (workspace_.programs.empty()) {
    panel("empty", corner, {width, height}, [&] { action = draw_welcome(); });
  } else {
    panel("program", corner, {left, height}, [&] { action = draw_left(); });
  }
  if (!workspace_.programs.empty()) {
    share_by_splitter("program splitter", {corner.x + left, corner.y}, {gap, height}, left_share_, width);
    const ImVec2 right{corner.x + left + gap, corner.y};
    const float right_width = width - left - gap;
    // The lanes and the counts under each pane need the room more.
    const float lower = std::round(height * lower_share_ * (workspace_.side == ProgramSide::warps ? 0.75F : 1));
    const float upper = height - lower - gap;
    ImGui::SetCursorPos(right);
    ImGui::BeginChild("launches", {right_width, upper}, ImGuiChildFlags_None,
                      ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
    draw_launch_panes(workspace_);
    ImGui::EndChild();
    share_by_splitter("report splitter", {right.x, right.y + upper}, {right_width, gap}, lower_share_, -height);

    const float report = std::round(right_width * report_share_);
    const float top = right.y + upper + gap;
    panel("report", {right.x, top}, {report, lower}, [&] { draw_report_panel(workspace_); });
    share_by_splitter("calls splitter", {right.x + report, top}, {gap, lower}, report_share_, right_width);
    panel("calls", {right.x + report + gap, top}, {right_width - report - gap, lower},
          [&] { draw_calls_panel(workspace_); });
  }

  ImGui::SetCursorPos({2 * gap, status_top + gap / 2});
  ImGui::BeginChild("status", {width - 2 * gap, ImGui::GetTextLineHeight()}, ImGuiChildFlags_None,
                    ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar);
  draw_status();
  ImGui::EndChild();
  return action;
}

void ProgramTab::handle_keys() {
  program::PictureChoices& pictures = workspace_.pictures;
  if (ImGui::IsKeyChordPressed(ImGuiKey_F)) workspace_.fit();
  if (ImGui::IsKeyChordPressed(ImGuiKey_B)) pictures.shows_after = !pictures.shows_after;
  if (ImGui::IsKeyChordPressed(ImGuiKey_D))
    pictures.colouring = pictures.colouring == program::Colouring::difference ? program::Colouring::value
                                                                              : program::Colouring::difference;
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) {
    if (workspace_.race.is_running()) workspace_.race.clear();
    if (workspace_.sweep.is_running()) workspace_.sweep.clear();
  }
  if (workspace_.side != ProgramSide::warps || workspace_.panes.empty()) return;
  const std::shared_ptr<const WarpReplay>& replay = workspace_.panes[workspace_.chosen_pane]->replay.value();
  for (const ImWchar character : ImGui::GetIO().InputQueueCharacters) {
    if (replay && (character == ',' || character == '.')) workspace_.warps.step(*replay, character == '.' ? 1 : -1);
  }
}

std::vector<KeyHelp> ProgramTab::key_help() {
  return {{"Ctrl+B", "Build and run the program"},
          {"Ctrl+S", "Save its file, and run it"},
          {"Ctrl+F", "Find in its text"},
          {"Wheel, drag", "Zoom and pan the pictures"},
          {"F", "Fit the arrays in their panes"},
          {"B", "Before the launch, or after it"},
          {"D", "The difference from the first pane, or the values"},
          {",  and  .", "In Warps, the access before or after"},
          {"Ctrl+O, or drop a file", "Open"},
          {"Ctrl+E", "Save the scene"}};
}

}  // namespace warpscope::ui
