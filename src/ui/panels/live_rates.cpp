#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "engine/model/bounds_policy.hpp"
#include "engine/model/lineage.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

void draw_bar(double share, Pixel colour) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, em(0.5F)};
  const float length = std::max(size.x * static_cast<float>(share), em(0.15F));
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, colours::field, em(0.15F));
  draw.AddRectFilled(corner, {corner.x + length, corner.y + size.y}, colour, em(0.15F));
  ImGui::Dummy(size);
}

void draw_rate(const Workspace& workspace, std::size_t index, const std::vector<Speed>& speeds) {
  const PaneStatus& pane = workspace.snapshot().panes[index];
  const double rate = speeds[index].rate;
  label(pane.candidate.implementation->name, workspace.colour(index), Font::bold);
  if (rate > 0 && speeds.front().rate > 0) {
    const std::string ratio = format_ratio(rate / speeds.front().rate);
    align_right(width_of(ratio, Font::bold));
    label(ratio, colours::text, Font::bold);
    explain(fmt::format("ratio {}", index), "Its throughput over the first pane's");
  }
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.1F));
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - em(0.25F));
  if (!pane.simulated) {
    draw_bar(rate > 0 ? rate / std::ranges::max(speeds, {}, &Speed::rate).rate : 0, workspace.colour(index));
    explain(fmt::format("bar {}", index),
            pane.difference && pane.difference->count != 0
                ? "It differs from the baseline, so it gets no bar"
                : fmt::format("{} {}; longer is faster", format_prefixed(rate),
                              bounds_policy(*workspace.snapshot().problem).rate_unit(workspace.workload())));
  }
  std::string lineage = lineage_of(*pane.candidate.implementation);
  if (!lineage.empty() && !pane.general_form.empty()) lineage += ", here with " + pane.general_form;
  ImGui::PushFont(nullptr, ImGui::GetStyle().FontSizeBase * 0.86F);
  if (!lineage.empty()) paragraph(lineage);
  ImGui::PopFont();
  mark(fmt::format("lineage {}", index));
  ImGui::PopStyleVar();
  ImGui::Dummy({0, 0});
}

}  // namespace

void draw_live_rates(const Workspace& workspace) {
  const Snapshot& snapshot = workspace.snapshot();
  const Workload::Description& about = workspace.workload().about();
  std::vector<Speed> speeds;
  for (const PaneStatus& pane : snapshot.panes) {
    const bool wrong = pane.difference && pane.difference->count != 0;
    const double rate = pane.seconds_per_step && !wrong
                            ? bounds_policy(*snapshot.problem).rated_items(*snapshot.problem) / *pane.seconds_per_step
                            : 0;
    speeds.push_back({pane.candidate.implementation, rate});
  }
  for (std::size_t index = 0; index < snapshot.panes.size(); ++index) draw_rate(workspace, index, speeds);
  for (const std::string& remark : head_starts(speeds)) paragraph(remark, colours::text);

  for (const Where where : {Where::device, Where::host}) {
    const auto runs_there = [where](const PaneStatus& pane) {
      return pane.candidate.implementation->where == where && !pane.simulated;
    };
    if (std::ranges::any_of(snapshot.panes, runs_there))
      paragraph(fmt::format("Measured live on {}.", workspace.hardware(where)));
  }
  if (workspace.any_simulated())
    paragraph("The simulator counts, and gives no time. Warps shows what each kernel does.");
  if ((about.stepping->keeps_state() || about.joins_steps) && snapshot.pace.mode == Pace::Mode::lockstep &&
      snapshot.pace.steps_per_frame < 16 && workspace.probe().device) {
    paragraph(fmt::format("A higher speed lets a kernel fuse {}s.", about.step_name));
  }
}

}  // namespace warpscope::ui
