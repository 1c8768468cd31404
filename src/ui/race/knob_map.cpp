#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "engine/scene/scene.hpp"
#include "ui/race/charts.hpp"
#include "ui/race/views.hpp"

namespace warpscope::ui {
namespace {

// The pane that a sweep's settings go to: one that shows its implementation, or else the chosen one.
std::size_t pane_for(const Workspace& workspace, const std::string& implementation) {
  const std::vector<PaneStatus>& panes = workspace.snapshot().panes;
  const auto shows = [&](const PaneStatus& pane) { return pane.candidate.implementation->name == implementation; };
  const auto found = std::ranges::find_if(panes, shows);
  return shows(panes[workspace.chosen_pane]) || found == panes.end() ? workspace.chosen_pane : found - panes.begin();
}

void apply(Workspace& workspace, const RaceResult& result) {
  workspace.engine().post([pane = pane_for(workspace, result.implementation), name = result.implementation,
                           texts = result.knobs](Session& session) {
    Candidate candidate{&session.workload().implementation(name)};
    for (const auto& [knob, value] : texts.entries())
      parse_setting(knob, to_text(value), candidate.implementation->knobs, "knob", candidate.knobs);
    session.set_pane(pane, candidate);
  });
}

// Returns whether it was clicked.
bool draw_cell(const RaceResult& result, bool is_present, const Measurement& measurement, Extent rates, ImVec2 size) {
  const std::string knobs = to_text(result.knobs);
  const bool clicked = ImGui::InvisibleButton("cell", size) && result.timed();
  explain("cell " + knobs, result.timed() ? fmt::format("{}\n{} {}, {:.0f}% of the best\nClick to apply it", knobs,
                                                        format_prefixed(result.items_per_second), measurement.rate_unit,
                                                        100 * result.items_per_second / rates.most)
                                          : knobs + "\n" + result.note);
  const ImVec2 min = ImGui::GetItemRectMin();
  const ImVec2 max{ImGui::GetItemRectMax().x - 1, ImGui::GetItemRectMax().y - 1};
  const bool wrong = result.outcome == RaceResult::Outcome::wrong;
  const auto place = static_cast<float>(
      rates.most > rates.least ? (result.items_per_second - rates.least) / (rates.most - rates.least) : 1);
  const Pixel untimed = wrong ? colours::error_background : colours::field;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(min, max, result.timed() ? to_pixel(aurora(place)) : untimed, em(0.15F));

  const char* mark_of_untimed = wrong ? "wrong" : "-";
  const std::string text =
      result.timed() ? fmt::format("{:.0f}", 100 * result.items_per_second / rates.most) : mark_of_untimed;
  draw.AddText({(min.x + max.x - width_of(text)) / 2, (min.y + max.y - em(1)) / 2},
               result.timed() && place > 0.3F ? colours::backdrop : colours::text, text.c_str());
  if (is_present) {
    draw.AddRect(min, max, colours::backdrop, em(0.15F), 0, 4);
    draw.AddRect(min, max, colours::text, em(0.15F), 0, 2);
  }
  return clicked;
}

void draw_map(Workspace& workspace, const KnobSweep& sweep) {
  const Candidate& candidate = workspace.snapshot().panes[pane_for(workspace, sweep.implementation)].candidate;
  const bool in_a_pane = candidate.implementation->name == sweep.implementation;
  const RaceResult* const clicked = draw_knob_cells(sweep, in_a_pane ? to_text(candidate.knobs) : "");
  explain("knob map", "Timed with " + sweep.measurement.job);
  if (clicked != nullptr && !workspace.racing()) apply(workspace, *clicked);
}

}  // namespace

const RaceResult* draw_knob_cells(const KnobSweep& sweep, const std::string& present) {
  const RaceResult* clicked = nullptr;
  const std::vector<RaceResult>& results = sweep.measurement.results;
  Extent rates;
  for (const RaceResult& result : results) rates.add(result.items_per_second);
  // The first knob's values run down, where there is room for their names.
  const std::size_t rows = sweep.across.values.size();
  const std::size_t columns = sweep.down.values.size();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float names = std::max(em(4), width_of(sweep.across.knob) + em(0.6F));
  const float left = corner.x + names;
  const ImVec2 cell{std::min((ImGui::GetContentRegionAvail().x - names) / static_cast<float>(columns), em(8)),
                    em(1.7F)};
  const float top = corner.y + em(sweep.down.knob.empty() ? 1.2F : 2.3F);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddText({corner.x, top - em(1.2F)}, colours::faint, sweep.across.knob.c_str());
  draw.AddText({left, corner.y}, colours::faint, sweep.down.knob.c_str());
  for (std::size_t column = 0; column < columns; ++column) {
    const std::string& value = sweep.down.values[column];
    const float scale = std::min(0.94F * cell.x / std::max(width_of(value), 1.0F), 1.0F);
    draw.AddText(
        nullptr, em(scale),
        {left + (static_cast<float>(column) + 0.5F) * cell.x - scale * width_of(value) / 2, top - em(0.2F + scale)},
        colours::text, value.c_str());
  }
  for (std::size_t row = 0; row < rows; ++row) {
    const float y = top + static_cast<float>(row) * cell.y;
    draw.AddText({corner.x, y + em(0.3F)}, colours::text, sweep.across.values[row].c_str());
    for (std::size_t column = 0; column < columns && column * rows + row < results.size(); ++column) {
      ImGui::SetCursorScreenPos({left + static_cast<float>(column) * cell.x, y});
      ImGui::PushID(static_cast<int>(column * rows + row));
      const RaceResult& result = results[column * rows + row];
      if (draw_cell(result, to_text(result.knobs) == present, sweep.measurement, rates, cell)) clicked = &result;
      ImGui::PopID();
    }
  }
  ImGui::SetCursorScreenPos({corner.x, top + static_cast<float>(rows) * cell.y + em(0.4F)});
  paragraph(fmt::format("Percent of the best, which is {} {}. {}Click a setting to apply it.",
                        format_prefixed(rates.most), sweep.measurement.rate_unit,
                        present.empty() ? "" : "The present one is outlined. "));
  return clicked;
}

void KnobMap::draw_start(Workspace& workspace) {
  const Implementation& implementation = *workspace.snapshot().panes[workspace.chosen_pane].candidate.implementation;
  if (implementation.knobs.empty() || !workspace.probe().device) return;
  if (std::exchange(implementation_, &implementation) != &implementation) knobs_ = {0, 1};
  if (implementation.knobs.size() > 2) {
    std::vector<std::string> names;
    names.reserve(implementation.knobs.size());
    for (const Parameter& knob : implementation.knobs) names.push_back(knob.name);
    for (std::size_t axis = 0; axis < knobs_.size(); ++axis) {
      ImGui::SetNextItemWidth(em(6));
      const auto picked = choose(fmt::format("swept knob {}", axis), names, knobs_.at(axis),
                                 "A knob to sweep. The others stay as the pane has them");
      if (picked && *picked == knobs_.at(1 - axis)) std::swap(knobs_[0], knobs_[1]);
      if (picked) knobs_.at(axis) = *picked;
      ImGui::SameLine();
    }
  }
  if (ImGui::Button(("Sweep the knobs of " + implementation.name).c_str(), {ImGui::GetContentRegionAvail().x, 0})) {
    workspace.start_race({Racer::Plan::Kind::knobs, workspace.chosen_pane, &implementation.knobs[knobs_[0]],
                          implementation.knobs.size() > 1 ? &implementation.knobs[knobs_[1]] : nullptr});
  }
  explain("Sweep the knobs", "Race the chosen pane's implementation with each setting. The panes wait meanwhile");
}

void KnobMap::draw(Workspace& workspace, const Report& report, bool measured_here) {
  const Implementation& implementation = *workspace.snapshot().panes[workspace.chosen_pane].candidate.implementation;
  std::vector<const KnobSweep*> sweeps;
  std::vector<std::string> names;
  for (const KnobSweep& sweep : report.knob_sweeps) {
    if (sweep.measurement.workload != workspace.workload().about().name ||
        (measured_here && sweep.implementation != implementation.name))
      continue;
    sweeps.push_back(&sweep);
    names.push_back(one_line(sweep.implementation));
  }
  if (sweeps.empty()) {
    if (!measured_here) {
      paragraph("This report has no sweep of this workload's knobs.");
    } else if (!workspace.probe().device) {
      paragraph("A sweep times the knobs of GPU kernels, and " + workspace.probe().problem + ".", colours::text);
    } else if (implementation.knobs.empty()) {
      paragraph(implementation.name + " has no launch knobs. Click another pane.", colours::text);
    } else {
      paragraph("A sweep shows which launch settings are fastest. Click a pane to choose whose.");
    }
    return;
  }
  const auto largest =
      std::ranges::max_element(sweeps, {}, [](auto* sweep) { return sweep->measurement.results.size(); });
  const std::size_t listed = listed_ < sweeps.size() ? listed_ : largest - sweeps.begin();
  if (!measured_here) {
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    listed_ = choose("swept", names, listed, "The implementation whose knobs were swept").value_or(listed);
  } else if (sweeps[listed]->measurement.settings != workspace.snapshot().problem->settings) {
    paragraph("The setup has changed since this sweep.", colours::warning);
  }
  draw_map(workspace, *sweeps[listed]);
}

}  // namespace warpscope::ui
