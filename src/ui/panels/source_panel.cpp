#include "ui/panels/source_panel.hpp"

#include <fmt/format.h>

#include <utility>

#include "ui/editor/editor_state.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

void draw_offer(EditorState& editor) {
  if (editor.has_text()) {
    editor.editing = button("Your kernel", "Go back to the editor");
  } else if (button("Edit a copy", "Open a copy of a short starter kernel in an editor, and run it in a pane")) {
    editor.open("builtin:starter");
  }
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  label("Write a kernel of your own, or drop a .cu file here. It is checked, drawn and raced like these.",
        colours::faint);
}

}  // namespace

void SourcePanel::draw_code(const EmbeddedFiles& files, const std::string& path) {
  auto& lines = files_[path];
  if (lines.empty()) lines = tokenise(files.at(path));

  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::backdrop);
  begin_panel("code", {0, 0}, ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PushFont(font(Font::code), ImGui::GetStyle().FontSizeBase * 0.84F);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  for (int number = 1; const std::vector<Token>& line : lines) {
    label(fmt::format("{:3} ", number++), colours::pressed, Font::code);
    for (const Token& token : line) {
      ImGui::SameLine();
      label(token.text, colour_of(token.kind), Font::code);
    }
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::EndChild();
  ImGui::PopStyleColor();
}

void SourcePanel::draw_column(const Workspace& workspace, std::size_t side, std::size_t pane) {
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
  ImGui::PushStyleColor(ImGuiCol_Text, column.shown == in_pane ? colours::panes.at(pane) : colours::text);
  const auto picked = choose(fmt::format("source {}", side), names, column.shown - implementations.data(),
                             "The implementation whose code shows here");
  ImGui::PopStyleColor();
  if (picked) column.shown = &implementations[*picked];

  if (!ImGui::BeginTabBar(column.shown->name.c_str())) return;
  for (const std::string& path : column.shown->sources) {
    const std::string name = path.substr(path.find_last_of('/') + 1);
    const bool shown = ImGui::BeginTabItem(name.c_str());
    explain("source/" + name, path + ", as it was compiled");
    if (!shown) continue;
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
    draw_column(workspace, side, side == 0 ? 0 : workspace.other_pane());
    ImGui::EndChild();
  }
}

}  // namespace warpscope::ui
