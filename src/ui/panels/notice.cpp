#include <algorithm>

#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {

void draw_notice(Workspace& workspace, ImVec2 top_centre, float widest) {
  const bool opening = workspace.engine().opening();
  if (!opening && !workspace.notice) return;
  const Notice shown = opening ? Notice{"Reading the file…"} : *workspace.notice;

  ImGui::SetNextWindowPos(top_centre, ImGuiCond_Always, {0.5F, 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, shown.error ? colours::error_background : colours::selected);
  ImGui::Begin("notice", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::AlignTextToFramePadding();
  ImGui::PushTextWrapPos(std::max(widest - em(6), em(6)));
  label(shown.text);
  ImGui::PopTextWrapPos();
  ImGui::SameLine();
  if (ImGui::Button(opening ? "Cancel" : "Close")) {
    workspace.engine().cancel_opening();
    workspace.notice.reset();
  }
  explain("dismiss", opening ? "Stop reading, and keep what is running" : "Put this message away (Esc)");
  ImGui::End();
  ImGui::PopStyleColor();
}

}  // namespace warpscope::ui
