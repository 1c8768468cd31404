#include "ui/panels/source_panel.hpp"

#include <fmt/format.h>

#include <utility>

#include "engine/model/lineage.hpp"
#include "engine/model/teaching.hpp"
#include "ui/editor/editor_state.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

void draw_offer(EditorState& editor) {
  if (editor.has_text()) {
    editor.editing = button("Your kernel", "Go back to the editor");
  } else if (button("New kernel", "Open a short starter kernel in an editor, and run it in a pane")) {
    editor.open("builtin:starter");
  }
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  label("Write a kernel of your own, or drop a .cu file here. It is checked, drawn and raced like these.",
        colours::faint);
}

}  // namespace

// Where a user's kernel does only a part of the work, the copy is the whole program that Export writes.
void SourcePanel::draw_copy_button(const Workload& workload, const Implementation& shown, bool is_teaching_file,
                                   EditorState& editor) {
  const bool runs_in_pane = takes_as_users_kernel(workload);
  std::string tooltip = runs_in_pane ? "Open a copy of this file in an editor, and run it in a pane"
                                     : "Open a copy of this file in the Program tab, with a main that checks it";
  if (!is_teaching_file) tooltip = "Only the teaching kernels of global, shared and thrust stand alone";
  ImGui::BeginDisabled(!is_teaching_file);
  const bool is_clicked = button("Edit a copy", tooltip);
  ImGui::EndDisabled();
  if (!is_clicked) return;
  if (runs_in_pane) {
    editor.open_copy(shown.name + ".cu", as_users_kernel(workload, shown));
  } else {
    copied_ = &shown;
  }
}

void SourcePanel::draw_code(const EmbeddedFiles& files, const std::string& path) {
  auto& lines = files_[path];
  if (lines.empty()) lines = tokenise(files.at(path));

  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::backdrop);
  begin_panel("code", {0, 0}, ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PushFont(font(Font::code), ImGui::GetStyle().FontSizeBase * 0.84F);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  for (int number = 1; const std::vector<Token>& line : lines) {
    label(fmt::format("{:3} ", number++), colours::pressed, Font::code);
    draw_tokens(line);
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::EndChild();
  ImGui::PopStyleColor();
}

void SourcePanel::draw_column(const Workspace& workspace, std::size_t side, std::size_t pane, EditorState* editor) {
  Column& column = columns_.at(side);
  const Implementation* in_pane = workspace.snapshot().panes[pane].candidate.implementation;
  const std::vector<Implementation>& implementations = workspace.workload().about().implementations;
  if (std::exchange(column.of_pane, in_pane) != in_pane)
    column.shown = workspace.workload().lists(*in_pane) ? in_pane : &implementations.back();

  std::vector<std::string> names;
  names.reserve(implementations.size());
  for (const Implementation& implementation : implementations)
    names.push_back(fmt::format("{}: {}", implementation.name, implementation.technique));
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  ImGui::PushStyleColor(ImGuiCol_Text, column.shown == in_pane ? workspace.colour(pane) : colours::text);
  const auto picked = choose(fmt::format("source {}", side), names, column.shown - implementations.data(),
                             "The implementation whose code shows here");
  ImGui::PopStyleColor();
  if (picked) column.shown = &implementations[*picked];

  const Implementation& shown = *column.shown;
  const bool is_teaching_file = has_teaching_kernel(shown) && column.file == shown.sources.front();
  if (editor != nullptr) {
    draw_copy_button(workspace.workload(), shown, is_teaching_file, *editor);
    mark(fmt::format("Edit a copy {}", side));
    ImGui::SameLine();
  }
  ImGui::BeginDisabled(!has_teaching_kernel(shown));
  if (button("Export…", "Save the teaching kernel as a whole program, with a check and timing, that nvcc builds"))
    exported_ = &shown;
  ImGui::EndDisabled();
  mark(fmt::format("Export {}", side));
  const std::string& form = workspace.snapshot().panes[pane].general_form;
  ImGui::SameLine();
  const bool is_general = column.shown == in_pane && is_teaching_file && !form.empty();
  label(is_general ? "For " + form + ", the pane runs the next file" : lineage_of(shown),
        is_general ? colours::warning : colours::faint);

  if (!ImGui::BeginTabBar(shown.name.c_str())) return;
  for (const std::string& path : shown.sources) {
    const std::filesystem::path file = path;
    const std::string name = (file.parent_path().filename() / file.filename()).string();
    const bool is_open = ImGui::BeginTabItem(name.c_str());
    explain("source/" + name, path + ", as it was compiled");
    if (!is_open) continue;
    column.file = path;
    draw_code(workspace.workload().about().files, path);
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

void SourcePanel::draw(const Workspace& workspace, EditorState* editor) {
  if (editor != nullptr) {
    if (editor->editing) {
      kernel_.draw(*editor);
      return;
    }
    draw_offer(*editor);
  }
  if (!workspace.loaded()) return;
  const float width = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
  for (std::size_t side = 0; side < columns_.size(); ++side) {
    if (side > 0) ImGui::SameLine();
    ImGui::BeginChild(side == 0 ? "left" : "right", {width, 0});
    draw_column(workspace, side, side == 0 ? 0 : workspace.other_pane(), editor);
    ImGui::EndChild();
  }
}

}  // namespace warpscope::ui
