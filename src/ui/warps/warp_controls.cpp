#include <fmt/format.h>

#include "core/text.hpp"
#include "ui/warps/warp_colours.hpp"
#include "ui/warps/warps.hpp"
#include "ui/widgets/slider.hpp"

namespace warpscope::ui {

int draw_warp_row(const WarpReplay& replay, const std::string& advice) {
  int move = 0;
  row_label("Warp");
  if (icon_button("previous warp", Icon::previous, "The warp before, in the same block")) --move;
  ImGui::SameLine(0, em(0.15F));
  if (icon_button("next warp", Icon::next, "The next warp of the same block")) ++move;
  ImGui::SameLine();
  const auto [x, y, z] = replay.grid.coordinates(replay.block_index);
  std::string block = replay.grid.y > 1 ? fmt::format("({}, {})", x, y) : format_count(x);
  if (replay.grid.z > 1) block = fmt::format("({}, {}, {})", x, y, z);
  label(fmt::format("{} of block {}", replay.warp, block));
  explain("warp", fmt::format("The launch has {} blocks of {} threads. {}", format_count(replay.grid.count()),
                              replay.block.count(), advice));
  return move;
}

void draw_access_row(WarpView& view, const WarpReplay& replay) {
  row_label("Access");
  if (icon_button("previous access", Icon::previous, "The load, store or barrier before (,)")) view.step(replay, -1);
  ImGui::SameLine(0, em(0.15F));
  if (icon_button("next access", Icon::next, "The next load, store or barrier (.)")) view.step(replay, 1);
  ImGui::SameLine(0, em(0.15F));
  if (icon_button("play warp", view.playing ? Icon::pause : Icon::play, "Play through them, in every pane"))
    view.playing = !view.playing;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  const int count = std::max(static_cast<int>(replay.steps.size()), 1);
  int number = static_cast<int>(view.position_in(replay)) + 1;
  if (slider("##access", number, 1, count, fmt::format("%d of {}{}", count, replay.cut ? " and more" : "").c_str(),
             ImGuiSliderFlags_AlwaysClamp)) {
    view.position = number - 1;
    view.playing = false;
  }
  explain("access", replay.cut ? "The warp runs for too long to record it all"
                               : "The warp's loads, stores and barriers, in order");
}

void draw_warp_key() {
  draw_colour_key({{"load", colours::loaded},
                   {"store", colours::stored},
                   {"unused, or conflict", colours::bad},
                   {"idle lane", colours::faint}});
}

}  // namespace warpscope::ui
