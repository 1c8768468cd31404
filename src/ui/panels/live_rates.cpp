#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "engine/model/bounds_policy.hpp"
#include "ui/panels/panels.hpp"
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

}  // namespace

void draw_live_rates(const Workspace& workspace) {
  const Snapshot& snapshot = workspace.snapshot();
  const Workload::Description& about = workspace.workload().about();
  const auto rate_of = [&](const PaneStatus& pane) {
    return pane.seconds_per_step
               ? bounds_policy(*snapshot.problem).rated_items(*snapshot.problem) / *pane.seconds_per_step
               : 0.0;
  };
  double best = 0;
  for (const PaneStatus& pane : snapshot.panes) best = std::max(best, rate_of(pane));

  for (std::size_t index = 0; index < snapshot.panes.size(); ++index) {
    const PaneStatus& pane = snapshot.panes[index];
    const Implementation& implementation = *pane.candidate.implementation;
    const double rate = rate_of(pane);
    const double baseline = rate_of(snapshot.panes.front());
    const bool wrong = pane.difference && pane.difference->count != 0;
    label(implementation.name, colours::panes.at(index), Font::bold);
    if (rate > 0 && baseline > 0 && !wrong) {
      const std::string ratio = format_ratio(rate / baseline);
      align_right(width_of(ratio, Font::bold));
      label(ratio, colours::text, Font::bold);
      explain(fmt::format("ratio {}", index), "Its throughput over the first pane's");
    }
    draw_bar(rate > 0 && !wrong ? rate / best : 0, colours::panes.at(index));
    explain(fmt::format("bar {}", index),
            wrong ? "It differs from the baseline, so it gets no bar"
                  : fmt::format("{} {}", format_prefixed(rate),
                                bounds_policy(*snapshot.problem).rate_unit(workspace.workload())));
  }

  for (const Where where : {Where::device, Where::host}) {
    const auto runs_there = [where](const PaneStatus& pane) { return pane.candidate.implementation->where == where; };
    if (std::ranges::none_of(snapshot.panes, runs_there)) continue;
    paragraph(fmt::format("Measured live on {}.", workspace.hardware(where)));
  }
  if ((about.stepping->keeps_state() || about.joins_steps) && snapshot.pace.mode == Pace::Mode::lockstep &&
      snapshot.pace.steps_per_frame < 16 && workspace.probe().device) {
    paragraph(fmt::format("A higher speed lets a kernel fuse {}s.", about.step_name));
  }
}

}  // namespace warpscope::ui
