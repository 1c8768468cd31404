#include <algorithm>

#include "core/embedded.hpp"
#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace warpscope::ui {
namespace {

void draw_code(std::string_view code) {
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::backdrop);
  begin_panel("code", {0, 0}, ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PushFont(font(Font::code), ImGui::GetStyle().FontSizeBase * 0.88F);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  while (!code.empty()) {
    const std::string_view line = code.substr(0, code.find('\n'));
    code.remove_prefix(std::min(line.size() + 1, code.size()));
    const std::size_t comment = std::min(line.find("//"), line.size());
    label(line.substr(0, comment), colours::text, Font::code);
    ImGui::SameLine();
    label(line.substr(comment), colours::comment, Font::code);
  }
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::EndChild();
  ImGui::PopStyleColor();
}

}  // namespace

void draw_source_panel(const Workspace& workspace) {
  if (!workspace.loaded()) return;
  const Implementation& implementation = *workspace.snapshot().panes[workspace.chosen_pane].entrant.implementation;
  if (!ImGui::BeginTabBar(implementation.name.c_str())) return;
  for (const std::string& path : implementation.sources) {
    const std::string name = path.substr(path.find_last_of('/') + 1);
    const bool shown = ImGui::BeginTabItem(name.c_str());
    explain("source/" + name, path + ", as it was compiled");
    if (!shown) continue;
    draw_code(embedded(path));
    ImGui::EndTabItem();
  }
  ImGui::EndTabBar();
}

}  // namespace warpscope::ui
