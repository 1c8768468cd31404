#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/report/evidence.hpp"
#include "simulator/model/wording.hpp"
#include "ui/program/program_panels.hpp"
#include "ui/warps/warps.hpp"

namespace warpscope::ui {

void WarpSide::draw(ProgramWorkspace& workspace, bool shows_ptx) {
  if (workspace.panes.empty()) {
    paragraph("There is no launch to replay.");
    return;
  }
  LaunchPane& pane = *workspace.panes[workspace.chosen_pane];
  label(pane.title(), pane_colour(workspace.chosen_pane), Font::bold);
  ImGui::SameLine();
  label("Click a picture to choose a warp", colours::faint);
  if (!pane.replay.value()) return;
  const WarpReplay& replay = *pane.replay.value();
  if (recording_ != pane.recording()) {
    recording_ = pane.recording();
    source_ = {};
  }

  if (!replay.caveat.empty()) paragraph(replay.caveat, colours::warning);
  pane.move_warp(
      draw_warp_row(replay, "Click a picture to choose the warp that writes that element, or else reads it."));
  draw_access_row(workspace.warps, replay);

  const std::string waste = waste_in({.total = pane.launch()->counters, .lines = pane.launch()->lines});
  const std::string words = waste.empty() ? "" : simulator::capitalised(waste) + ".";
  const float spacing = ImGui::GetStyle().ItemSpacing.y;
  const float ptx_height = shows_ptx ? std::round(0.3F * ImGui::GetContentRegionAvail().y) : -spacing;
  const float words_height =
      words.empty() ? -spacing : ImGui::CalcTextSize(words.c_str(), nullptr, false, ImGui::GetContentRegionAvail().x).y;
  const auto text_of = [&](const std::string& file) -> std::optional<std::string_view> {
    const auto found = recording_->texts.find(file);
    return found == recording_->texts.end() ? std::nullopt : std::optional<std::string_view>(found->second);
  };
  source_.draw(workspace.warps, replay, text_of, ptx_height + words_height + ImGui::GetTextLineHeight() + 3 * spacing);
  if (shows_ptx) draw_ptx(workspace, recording_, source_.file(), source_.line(), ptx_height);
  draw_warp_key();
  if (!words.empty()) paragraph(words, colours::text);
}

}  // namespace warpscope::ui
