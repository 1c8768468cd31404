#include <fmt/format.h>

#include <cmath>

#include "core/text.hpp"
#include "ui/panels/panels.hpp"
#include "ui/panes/work_overlay.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

void draw_views(Workspace& workspace) {
  Comparison& comparison = workspace.comparison;
  ImGui::BeginDisabled(workspace.other_pane() == 0);
  const auto mode = segmented("view",
                              {{"Panes", "Side by side. D goes to the next view"},
                               {"Wipe", "The baseline and one other pane, either side of a line that you drag"},
                               {"Flip", "The baseline, and the other pane in its place while you hold Q"},
                               {"Diff", "A map of where the other pane differs from the baseline"}},
                              workspace.shows_pair() ? static_cast<std::size_t>(comparison.mode) : 0);
  ImGui::EndDisabled();
  if (mode) comparison.mode = static_cast<Comparison::Mode>(*mode);
  checkbox("Show the work", comparison.shows_work,
           "Draw each pane's blocks, warps, halos and streams. Hover to see who computes an element (W)");
  if (comparison.shows_work) draw_work_key();
}

std::string describe_tolerance(const Field& field) {
  if (field.relative_tolerance == 0) return fmt::format("{:.2g}", field.tolerance);
  const std::string relative = fmt::format("{:.2g} of the value", field.relative_tolerance);
  return field.tolerance == 0 ? relative : fmt::format("{:.2g} + {}", field.tolerance, relative);
}

void draw_error(const Field& field, const Mismatch& largest) {
  if (std::isinf(field.tolerance)) {
    paragraph(field.name + ": free to differ");
    return;
  }
  std::string text = fmt::format("{}: off by up to {:.2g}", field.name, largest.error);
  if (largest.error == 0) text = field.name + ": identical";
  if (std::isinf(largest.error)) text = field.name + ": a number against NaN or an infinity";
  if (largest.error > 0 && field.exact()) text += "\nIt must be exact";
  if (largest.error > 0 && std::isfinite(largest.share)) {
    text += largest.share > 1 ? "\n" + format_ratio(largest.share)
                              : fmt::format("\n{:.{}f}% of", 100 * largest.share, largest.share < 0.01 ? 3 : 1);
    text += field.relative_tolerance == 0 ? " the allowed " + describe_tolerance(field) : " the tolerance";
  }
  paragraph(text, largest.share > 1 ? colours::bad : colours::faint);
  explain("error in " + field.name,
          field.exact()
              ? "No error is allowed"
              : fmt::format("The largest error. The tolerance is {}, and {:g}% of the elements may stray beyond it",
                            describe_tolerance(field), 100 * field.strays));
}

void go_to(Workspace& workspace, glm::dvec2 place, const Placement& placement) {
  const double scale = em(1) / std::min(placement.unit.x, placement.unit.y);
  View& view = workspace.view;
  view.centre = place;
  if (scale > view.scale) view.zoom(scale / view.scale, glm::dvec2(view.size) / 2.0, workspace.snapshot().bounds);
  if (!placement.in_picture) workspace.comparison.mode = Comparison::Mode::difference;
}

void draw_verdict(Workspace& workspace, const Difference& difference) {
  const Snapshot& snapshot = workspace.snapshot();
  const auto say = [](std::int64_t count, const char* one, const char* many, Pixel colour) {
    if (count > 0) label(fmt::format("{} {}", format_count(count), count == 1 ? one : many), colour, Font::bold);
  };
  say(difference.count, "element differs", "elements differ", colours::bad);
  say(difference.strays, "stray, as allowed", "strays, as allowed", colours::warning);
  if (difference.count + difference.strays == 0) {
    label("Every element agrees", colours::good, Font::bold);
  } else {
    paragraph(fmt::format("First in {} at ({}, {})", difference.field, difference.x, difference.y), colours::text);
  }
  for (std::size_t index = 0; index < difference.largest.size(); ++index) {
    draw_error(snapshot.problem->fields[index], difference.largest[index]);
  }
  const std::optional<glm::dvec2> place = first_difference(snapshot, workspace.other_pane());
  const Placement* placement = placement_of(snapshot, difference.field);
  if (place && placement != nullptr &&
      button("Go to first difference", "Centre the view on it", ImGui::GetContentRegionAvail().x)) {
    go_to(workspace, *place, *placement);
  }
}

void draw_agreement(Workspace& workspace) {
  const Snapshot& snapshot = workspace.snapshot();
  std::vector<std::string> others;
  for (std::size_t pane = 1; pane < snapshot.panes.size(); ++pane) {
    others.push_back(fmt::format("{} against {}", snapshot.panes[pane].candidate.implementation->name,
                                 snapshot.panes.front().candidate.implementation->name));
  }
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  if (const auto other =
          choose("against", others, workspace.other_pane() - 1, "The pane to set against the baseline")) {
    workspace.chosen_pane = *other + 1;
  }
  bool pausing = snapshot.pauses_at_difference;
  if (checkbox("Pause at first difference", pausing,
               "Panes are compared after each frame's steps. At one step a frame, it pauses on the very step")) {
    workspace.engine().post([pausing](Session& session) { session.set_pausing_at_difference(pausing); });
  }
  if (snapshot.paused_by_difference) {
    paragraph(fmt::format("Paused at {} {}", workspace.workload().about().step_name,
                          format_count(*snapshot.paused_by_difference)),
              colours::warning);
  }
  if (const std::optional<Difference>& difference = snapshot.panes[workspace.other_pane()].difference) {
    draw_verdict(workspace, *difference);
  } else {
    paragraph("Panes are compared in lockstep, when they have the same step.");
  }
}

}  // namespace

void draw_compare_panel(Workspace& workspace) {
  if (!workspace.loaded()) return;
  draw_views(workspace);
  heading("Is it right?");
  if (workspace.other_pane() == 0) {
    paragraph("Add a pane under Setup to compare two implementations.");
  } else {
    draw_agreement(workspace);
  }
  heading(std::ranges::all_of(workspace.snapshot().panes, &PaneStatus::simulated) ? "How do they differ?"
                                                                                  : "Which is faster?");
  draw_live_rates(workspace);
}

}  // namespace warpscope::ui
