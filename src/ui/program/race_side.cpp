#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <ranges>

#include "core/text.hpp"
#include "program/race_launches.hpp"
#include "ui/program/program_panels.hpp"
#include "ui/race/views.hpp"

namespace warpscope::ui {
namespace {

bool can_race(const LaunchPane& pane) { return pane.launch() != nullptr && pane.recording()->request.options.card; }

std::vector<program::RacedLaunch> raced_launches(const ProgramWorkspace& workspace) {
  std::vector<program::RacedLaunch> launches;
  for (const auto& pane : workspace.panes) {
    if (!can_race(*pane)) continue;
    std::string name = pane->title();
    if (std::ranges::count(launches, name, &program::RacedLaunch::name) > 0)
      name += fmt::format(", pane {}", &pane - workspace.panes.data() + 1);
    launches.push_back({name, pane->recording(), pane->launch_number()});
  }
  return launches;
}

std::string key_of(const std::vector<program::RacedLaunch>& launches) {
  std::string key;
  for (const program::RacedLaunch& raced : launches)
    key += fmt::format("{}:{} ", raced.recording->serial, raced.launch);
  return key;
}

// Draws the progress of work that is under way, or else the button that starts it. Returns whether that was clicked.
template <class Result>
bool draw_start(const ProgramWorkspace& workspace, Computed<Result>& work, const std::string& name,
                std::string_view tooltip) {
  if (work.is_running()) {
    const TaskProgress progress = work.progress();
    if (progress_row(progress.share.value_or(0), one_line(progress.activity), "Stop measuring (Esc)")) work.clear();
    return false;
  }
  ImGui::BeginDisabled(workspace.is_running());
  const bool clicked = lit_button(name, true, ImGui::GetContentRegionAvail().x);
  explain(name, tooltip);
  ImGui::EndDisabled();
  if (!work.error().empty()) paragraph(work.error(), colours::bad);
  if (clicked) work.clear();
  return clicked;
}

// Its present value, with two on either side.
std::string usual_values(const program::Constant& constant, double value) {
  std::deque<double> values{value};
  while (values.size() < 3 && program::next_value(constant, values.front(), false) >= std::min(value, 1.0) &&
         values.front() > 0)
    values.push_front(program::next_value(constant, values.front(), false));
  while (values.size() < 5) values.push_back(program::next_value(constant, values.back(), true));
  return fmt::to_string(fmt::join(values | std::views::transform(program::value_text), ", "));
}

KnobAxis swept_axis(const std::string& constant, const std::string& values) {
  constexpr std::size_t most_values = 8;
  KnobAxis axis{constant};
  for (const auto part : std::views::split(values, ',')) {
    const std::string_view text = trim({part.begin(), part.end()});
    if (!text.empty() && !constant.empty()) axis.values.emplace_back(text);
  }
  if (constant.empty()) axis.values = {""};
  if (axis.values.empty() || axis.values.size() > most_values)
    throw BadInput("give " + constant + " from one to eight values");
  return axis;
}

}  // namespace

void RaceSide::draw_axis(const OpenProgram& program, std::size_t index) {
  Axis& axis = axes_.at(index);
  std::vector<std::string> names{"nothing"};
  for (const program::Constant& constant : program.constants()) {
    if (constant.name != axes_.at(1 - index).constant) names.push_back(constant.name);
  }
  const auto current = std::ranges::find(names, axis.constant);
  if (current == names.end()) axis = {};
  row_label(index == 0 ? "Sweep" : "And");
  ImGui::SetNextItemWidth(em(8));
  if (const auto chosen =
          choose(fmt::format("swept constant {}", index), names, current == names.end() ? 0 : current - names.begin(),
                 "A constant to sweep. The others stay as they are")) {
    const auto constant = std::ranges::find(program.constants(), names[*chosen], &program::Constant::name);
    axis = *chosen == 0 ? Axis{} : Axis{constant->name, usual_values(*constant, program.value_of(*constant))};
  }
  if (axis.constant.empty()) return;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  ImGui::InputText(fmt::format("##values {}", index).c_str(), &axis.values);
  explain(fmt::format("swept values {}", index), "Up to eight values, with commas");
}

void RaceSide::draw_sweep(ProgramWorkspace& workspace) {
  const LaunchPane& pane = *workspace.panes[workspace.chosen_pane];
  const OpenProgram& program = *workspace.programs[pane.choice.program];
  if (program.constants().empty() || !can_race(pane)) {
    paragraph(
        "A sweep times the chosen pane's launch with other values of the numbers that its program defines at file "
        "scope.");
    return;
  }
  for (std::size_t index = 0; index < axes_.size(); ++index) draw_axis(program, index);
  if (axes_[0].constant.empty()) std::swap(axes_[0], axes_[1]);
  if (!axes_[0].constant.empty() &&
      draw_start(workspace, workspace.sweep, "Sweep",
                 "Build the program with each setting, and time the chosen pane's launch")) {
    workspace.swept_program = pane.choice.program;
    workspace.sweep.request("sweep",
                            [raced = program::RacedLaunch{pane.title(), pane.recording(), pane.launch_number()},
                             axes = axes_](const program::Monitor& monitor) {
                              return program::sweep_constants(raced, swept_axis(axes[0].constant, axes[0].values),
                                                              swept_axis(axes[1].constant, axes[1].values), monitor);
                            });
  }
  if (!workspace.sweep.value()) return;

  const KnobSweep& sweep = *workspace.sweep.value();
  OpenProgram& swept = *workspace.programs[workspace.swept_program];
  Values present;
  for (const program::Constant& constant : swept.constants()) {
    if (constant.name == sweep.across.knob || constant.name == sweep.down.knob)
      present.set(constant.name, program::value_text(swept.value_of(constant)));
  }
  heading(sweep.implementation);
  if (const RaceResult* clicked = draw_knob_cells(sweep, to_text(present))) {
    program::ConstantValues values;
    for (const auto& [name, text] : clicked->knobs.entries()) values[name] = parse_real(to_text(text)).value_or(0);
    swept.change_constants(values);
  }
}

void RaceSide::draw(ProgramWorkspace& workspace) {
  const std::vector<program::RacedLaunch> launches = raced_launches(workspace);
  if (launches.empty()) {
    paragraph(workspace.probe.device ? "A race times the launches that the panes show, and none has run on the card."
                                     : "A race needs a GPU, and " + workspace.probe.problem +
                                           ". The simulator's counts are under each pane, and in Warps.",
              colours::text);
    return;
  }
  const auto chart = segmented("program race",
                               {{"Times", "Each pane's launch, timed from its own input"},
                                {"Roofline", "Each launch under the card's ceilings"},
                                {"Constants", "The chosen pane's speed over one or two constants"}},
                               static_cast<std::size_t>(chart_));
  if (chart) chart_ = static_cast<Chart>(*chart);
  if (chart_ == Chart::constants) {
    draw_sweep(workspace);
    return;
  }

  if (draw_start(workspace, workspace.race, "Race the panes",
                 "Run each program again, and take many samples of each pane's launch")) {
    workspace.race.request(key_of(launches), [launches, probe = workspace.probe](const program::Monitor& monitor) {
      return program::race_launches(launches, probe, monitor);
    });
  }
  if (!workspace.race.value()) return;
  if (workspace.race.value_key() != key_of(launches))
    paragraph("The panes have changed since this race.", colours::warning);
  const Report& report = *workspace.race.value();
  const Measurement& measurement = report.measurements.front();
  const Palette palette = [&](std::string_view name) {
    return pane_colour(std::ranges::find(measurement.results, name, &RaceResult::implementation) -
                       measurement.results.begin());
  };
  if (chart_ == Chart::times) draw_time_rows(measurement, palette);
  if (chart_ == Chart::roofline && !draw_roofline_chart(measurement, report.machine, palette))
    paragraph("No launch has both a time and a count of its work.");
}

}  // namespace warpscope::ui
