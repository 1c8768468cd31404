#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/model/availability.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

void draw_presets(Workspace& workspace) {
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  if (!ImGui::BeginCombo("##presets", "Load a preset", ImGuiComboFlags_HeightLarge)) {
    explain("presets", "Start again from a ready-made setup");
    return;
  }
  for (const Job& preset : workspace.presets()) {
    if (ImGui::Selectable(preset.name.c_str())) {
      workspace.notice.reset();
      workspace.replace([&workspace, values = preset.values] { workspace.engine().open(values); });
    }
    explain("presets/" + preset.name, to_text(preset.values));
  }
  ImGui::EndCombo();
}

void draw_parameters(Workspace& workspace) {
  const Problem& problem = *workspace.snapshot().problem;
  for (const Parameter& parameter : workspace.workload().about().parameters) {
    const bool for_commands = parameter.role == Parameter::Role::length || parameter.role == Parameter::Role::format;
    if (for_commands || !problem.settings.has(parameter.name)) continue;
    if (std::ranges::count(problem.idle_settings, parameter.name) != 0) continue;
    const Value& value = problem.settings.at(parameter.name);
    Parameter control = parameter;
    control.help = workspace.ui().help(workspace, parameter);
    if (parameter.role == Parameter::Role::input) {
      const std::string path = to_text(value);
      if (path.empty()) continue;
      row_label(parameter.label);
      paragraph(path.substr(path.find_last_of('/') + 1), colours::text);
      explain(parameter.name, path);
    } else if (auto text = workspace.controls.draw(control, value, parameter.role == Parameter::Role::live)) {
      workspace.notice.reset();
      const auto change = [&workspace, &parameter, text = *text] {
        workspace.engine().post_latest(parameter.name, [&parameter, text](Session& session) {
          session.change({{parameter.name, parameter.parse(text)}});
        });
      };
      // Starting again loses an edited state, but keeps the other settings.
      if (parameter.role == Parameter::Role::live || !workspace.workload().stepping().keeps_state()) {
        change();
      } else {
        workspace.replace(change);
      }
    }
  }
  if (!problem.notes.empty()) paragraph(fmt::to_string(fmt::join(problem.notes, "\n")));
  for (const std::string& warning : problem.warnings) paragraph(warning, colours::warning);
  workspace.ui().draw_setup(workspace);
}

void draw_pane_choices(Workspace& workspace) {
  const Snapshot& snapshot = workspace.snapshot();
  row_label("Count");
  const auto count = segmented(
      "panes", {{"1", "Show one pane"}, {"2", "Show two panes"}, {"3", "Show three panes"}, {"4", "Show four panes"}},
      snapshot.panes.size() - 1);
  if (count) workspace.engine().post([count = *count + 1](Session& session) { session.set_pane_count(count); });

  row_label("Pace");
  const auto mode = segmented("pace",
                              {{"Lockstep", "Every pane does the same steps, and is compared with the first"},
                               {"Equal time", "Every pane gets the same time, so the faster ones pull ahead"}},
                              static_cast<std::size_t>(snapshot.pace.mode));
  if (mode) {
    Pace pace = snapshot.pace;
    pace.mode = static_cast<Pace::Mode>(*mode);
    workspace.set_pace(pace);
  }
}

// With no GPU, the panes show either the GPU's kernels in the simulator, or the CPU's implementations.
void draw_machine_choice(Workspace& workspace) {
  const auto clicked =
      segmented("machine",
                {{"Simulator", "Run the GPU's kernels in the simulator, which gives counts and no times"},
                 {"CPU", "Run the CPU's implementations, which are fast enough for real work"}},
                workspace.any_simulated() ? 0 : 1);
  if (clicked) show_usual_panes(workspace, *clicked == 0 ? Where::device : Where::host);
}

void draw_knobs(Workspace& workspace) {
  const Implementation& implementation = *workspace.snapshot().panes[workspace.chosen_pane].candidate.implementation;
  heading("Knobs of");
  ImGui::SameLine(0, width_of(" "));
  label(implementation.name, workspace.colour(workspace.chosen_pane), Font::bold);
  explain("knobs", implementation.technique + ". Click a pane to see its knobs and its source");
  if (implementation.knobs.empty()) label("It has none.", colours::faint);
  draw_knob_controls(workspace);
}

}  // namespace

void show_usual_panes(Workspace& workspace, Where where) {
  const Workload& workload = workspace.workload();
  if (where == Where::device && workspace.probe().simulation &&
      !suits_simulator(workload, *workspace.snapshot().problem))
    workspace.show({"This setup is large for the simulator. The presets are now small ones"});
  workspace.engine().post([where](Session& session) { session.show_usual_panes(where); });
}

void draw_knob_controls(Workspace& workspace) {
  const std::size_t index = workspace.chosen_pane;
  const Candidate& candidate = workspace.snapshot().panes[index].candidate;
  const Implementation& implementation = *candidate.implementation;
  ImGui::PushID(implementation.name.c_str());
  for (const Parameter& knob : implementation.knobs) {
    const auto text = workspace.controls.draw(knob, candidate.knobs.at(knob.name), true);
    if (!text) continue;
    workspace.engine().post_latest("knob " + knob.name,
                                   [index, changed = candidate, &knob, text = *text](Session& session) mutable {
                                     changed.knobs.set(knob.name, knob.parse(text));
                                     session.set_pane(index, changed);
                                   });
  }
  ImGui::PopID();
}

void draw_setup_panel(Workspace& workspace) {
  // The knobs stay in view at the foot of the panel, and the rest scrolls above them.
  float knobs_height = 0;
  if (workspace.loaded()) {
    const auto knobs = workspace.snapshot().panes[workspace.chosen_pane].candidate.implementation->knobs.size();
    knobs_height =
        static_cast<float>(std::max<std::size_t>(knobs, 1) + 1) * ImGui::GetFrameHeightWithSpacing() + em(0.2F);
  }
  ImGui::SetNextWindowSizeConstraints({0, 0},
                                      {FLT_MAX, std::max(ImGui::GetContentRegionAvail().y - knobs_height, em(4))});
  ImGui::BeginChild("settings", {0, 0}, ImGuiChildFlags_AutoResizeY);
  heading("Setup");
  draw_presets(workspace);
  if (workspace.loaded()) {
    if (workspace.probe().simulation) draw_machine_choice(workspace);
    draw_parameters(workspace);
    heading("Panes");
    draw_pane_choices(workspace);
  }
  ImGui::EndChild();
  mark("settings");
  if (workspace.loaded()) draw_knobs(workspace);
}

}  // namespace warpscope::ui
