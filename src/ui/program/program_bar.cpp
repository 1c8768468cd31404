#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <iomanip>
#include <sstream>

#include "core/text.hpp"
#include "ui/program/program_panels.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/workspace/keys.hpp"

namespace warpscope::ui {
namespace {

void draw_file_list(ProgramWorkspace& workspace, float width) {
  std::vector<std::string> names;
  std::vector<std::pair<std::size_t, std::size_t>> places;
  std::size_t current = 0;
  for (std::size_t index = 0; index < workspace.programs.size(); ++index) {
    const OpenProgram& program = *workspace.programs[index];
    for (std::size_t file = 0; file < program.files.size(); ++file) {
      if (index == workspace.chosen_program && file == program.shown_file) current = names.size();
      const OpenFile& each = program.files[file];
      const std::string name =
          file == 0 ? program.title() : "    " + one_line(std::filesystem::path(each.name()).filename().string());
      names.push_back(name + (each.document.unsaved() ? ", edited" : ""));
      places.emplace_back(index, file);
    }
  }
  ImGui::SetNextItemWidth(width);
  if (const auto chosen =
          choose("file", names, current,
                 "The open programs, and their files. This is " + one_line(workspace.program().file().name()))) {
    workspace.chosen_program = places[*chosen].first;
    workspace.program().shown_file = places[*chosen].second;
  }
}

// Words are split at spaces, outside double quotes.
void draw_arguments(std::vector<std::string>& arguments) {
  std::ostringstream joined;
  for (const std::string& word : arguments) {
    if (word.empty() || word.find_first_of(" \"") != std::string::npos) {
      joined << std::quoted(word) << ' ';
    } else {
      joined << word << ' ';
    }
  }
  std::string text(trim(joined.str()));
  ImGui::SetNextItemWidth(em(14));
  if (ImGui::InputTextWithHint("##arguments", "The program's arguments", &text)) {
    arguments.clear();
    std::istringstream words(text);
    for (std::string word; words >> std::quoted(word);) arguments.push_back(word);
  }
  explain("arguments", "For the next run. Put double quotes round one that has a space");
}

void draw_run_options(ProgramWorkspace& workspace) {
  OpenProgram& program = workspace.program();
  inspect::Options& options = program.options;
  draw_arguments(options.arguments);
  auto seconds = static_cast<int>(options.limits.seconds);
  ImGui::SetNextItemWidth(em(14));
  if (ImGui::DragInt("##limit", &seconds, 0.5F, 1, 3600, "time limit %d s", ImGuiSliderFlags_AlwaysClamp))
    options.limits.seconds = seconds;
  explain("time limit", "A run that takes longer is stopped, and tells the line that it had reached");
  if (bool simulates = !options.card;
      workspace.probe.device && checkbox("In the simulator", simulates,
                                         "It checks every block, where a run on the card checks a spread of them")) {
    options.card = simulates ? std::nullopt : workspace.probe.device;
    if (!program.is_untrusted) program.run();
  }
}

ProgramAction draw_more_menu(ProgramWorkspace& workspace) {
  constexpr std::size_t most_drafts = 8;
  if (!ImGui::BeginPopup("more")) return ProgramAction::none;
  draw_run_options(workspace);
  ImGui::Separator();
  const bool saves = text_row("Save as…", "Save as…", false);
  ImGui::PushID("close");
  const bool closes = text_row("Close", "Close this program", false);
  ImGui::PopID();
  std::vector<std::filesystem::path>& drafts = workspace.drafts;
  if (ImGui::IsWindowAppearing()) drafts = workspace.program().file().document.drafts();
  std::string draft;
  for (const std::filesystem::path& path : std::span(drafts).first(std::min(drafts.size(), most_drafts))) {
    ImGui::PushID(path.c_str());
    if (text_row("draft", "Draft: " + one_line(path.stem().string()), false)) draft = path;
    ImGui::PopID();
  }
  ImGui::EndPopup();
  if (closes) workspace.attempt([&] { workspace.close(workspace.chosen_program); });
  if (!draft.empty()) workspace.attempt([&] { workspace.open({{.sources = {draft}}, workspace.usual_options()}); });
  return saves ? ProgramAction::save_as : ProgramAction::none;
}

}  // namespace

std::optional<std::string> draw_lesson_items() {
  std::optional<std::string> clicked;
  const float left = ImGui::GetCursorPosX();
  for (const program::Lesson& lesson : program::lessons()) {
    ImGui::PushID(lesson.name.c_str());
    if (ImGui::Button(lesson.title.c_str(), {em(8.5F), 0})) clicked = lesson.name;
    explain(lesson.name, "Open its versions side by side. Its first lines say what to look at and try");
    ImGui::SameLine();
    if (ImGui::Button("Exercise")) clicked = lesson.exercise;
    explain(lesson.exercise, "A short program with one mistake to find");
    ImGui::SameLine();
    label(lesson.summary, colours::faint);
    ImGui::SetCursorPosX(left);
    ImGui::PopID();
  }
  ImGui::Dummy({0, 0});
  return clicked;
}

ProgramAction draw_program_bar(ProgramWorkspace& workspace) {
  const float spacing = ImGui::GetStyle().ItemSpacing.x;
  const float button_width = em(3.4F);
  const bool takes_keys = !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  draw_file_list(workspace, std::max(ImGui::GetContentRegionAvail().x - 3 * (button_width + spacing), em(3)));
  OpenProgram& program = workspace.program();
  ProgramAction action = ProgramAction::none;

  ImGui::SameLine();
  if (program.is_running() && button("Stop", "End the build or the run. The panes keep the last one", button_width)) {
    program.stop();
  } else if ((!program.is_running() && button("Run", "Build the text as it is, and run it (Ctrl+B)", button_width)) ||
             (takes_keys && pressed_with_ctrl(ImGuiKey_B))) {
    program.run();
  }
  ImGui::SameLine();
  if (button("Save", "Save the text, and run it (Ctrl+S)", button_width) ||
      (takes_keys && pressed_with_ctrl(ImGuiKey_S))) {
    const std::filesystem::path file = program.file().document.file();
    if (file.empty()) action = ProgramAction::save_as;
    if (!file.empty()) program.save(file);
  }
  ImGui::SameLine();
  if (button("More", "Arguments, the time limit, saving under another name, closing, and drafts", button_width))
    ImGui::OpenPopup("more");
  return std::max(action, draw_more_menu(workspace));
}

}  // namespace warpscope::ui
