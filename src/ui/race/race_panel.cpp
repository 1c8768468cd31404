#include "ui/race/race_panel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "engine/report/report_json.hpp"
#include "engine/report/report_text.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

void draw_progress(Workspace& workspace) {
  const Racer::Status& race = workspace.race();
  if (progress_row(race.share, race.activity, "Stop, and keep what has been measured (Esc)"))
    workspace.racer().cancel();
}

bool is_empty(const Report& report) {
  return report.measurements.empty() && report.size_sweeps.empty() && report.knob_sweeps.empty();
}

}  // namespace

void RacePanel::show(std::shared_ptr<const Report> report, std::string file) {
  opened_ = std::move(report);
  opened_name_ = std::move(file);
  source_ = Source::file;
}

void RacePanel::show_shipped() {
  if (!shipped_) shipped_ = std::make_shared<const Report>(shipped_report());
  source_ = Source::shipped;
}

std::shared_ptr<const Report> RacePanel::shown(const Workspace& workspace) const {
  if (source_ == Source::here) return workspace.race().report;
  return source_ == Source::shipped ? shipped_ : opened_;
}

RacePanel::FileAction RacePanel::draw_source(const Workspace& workspace) {
  std::vector<std::string> sources{"This machine", "The report that comes with Warpscope"};
  if (opened_) sources.push_back(one_line(opened_name_));
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - em(8.9F));
  if (const auto source = choose("report", sources, static_cast<std::size_t>(source_), "Whose measurements to show")) {
    source_ = static_cast<Source>(*source);
    if (source_ == Source::shipped) show_shipped();
  }
  FileAction file_action = FileAction::none;
  ImGui::SameLine();
  if (button("Open…", "Open a JSON report of `warpscope bench`, from any machine", em(4)))
    file_action = FileAction::open_report;
  ImGui::SameLine();
  const auto report = shown(workspace);
  ImGui::BeginDisabled(is_empty(*report));
  if (button("Save…", "Save these results as JSON, CSV or Markdown", ImGui::GetContentRegionAvail().x))
    file_action = FileAction::save_report;
  ImGui::EndDisabled();

  const Machine& machine = report->machine;
  if (source_ == Source::here) {
    paragraph(workspace.probe().device
                  ? fmt::format("{}; {}", workspace.hardware(Where::device), workspace.hardware(Where::host))
                  : workspace.hardware(Where::host));
  } else {
    paragraph(fmt::format("Not measured here: {}{}{}", machine.name(), machine.date.empty() ? "" : ", ", machine.date),
              colours::warning);
  }
  if (!machine.cpu.empty()) explain("hardware", fmt::to_string(fmt::join(describe(machine), "\n")));
  return file_action;
}

void RacePanel::draw_tabs() {
  const auto tab = segmented("race",
                             {{"Times", "Each implementation's time, with its transfers apart"},
                              {"Sizes", "Throughput over the size of the problem"},
                              {"Knobs", "Throughput over a pane's launch knobs"},
                              {"Roofline", "Each implementation under the card's ceilings"},
                              {"Kernels", "What the CUDA runtime says of each kernel, and what limits it"},
                              {"Timeline", "Each stream's kernels and copies, from CUDA events"}},
                             static_cast<std::size_t>(tab_));
  if (tab) tab_ = static_cast<Tab>(*tab);
}

void RacePanel::draw_start(Workspace& workspace) {
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::PushStyleColor(ImGuiCol_Button, colours::selected);
  if (tab_ == Tab::knobs) {
    knobs_.draw_start(workspace);
  } else if (tab_ == Tab::sizes) {
    if (button("Sweep the sizes", "Race every implementation from tiny to huge. The panes wait meanwhile", width)) {
      workspace.start_race({Racer::Plan::Kind::sizes});
    }
  } else if (button("Race this setup", "Verify every implementation, and then time it. The panes wait meanwhile",
                    width)) {
    workspace.start_race({});
  }
  ImGui::PopStyleColor();
}

const Measurement* RacePanel::draw_job(const Workspace& workspace, const Report& report) {
  std::vector<const Measurement*> measurements;
  std::vector<std::string> jobs;
  for (const Measurement& measurement : report.measurements) {
    if (measurement.workload != workspace.workload().about().name) continue;
    measurements.push_back(&measurement);
    jobs.push_back(one_line(measurement.job));
  }
  if (measurements.empty()) return nullptr;
  const std::size_t job = std::min(job_, measurements.size() - 1);
  if (source_ != Source::here) {
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    job_ = choose("job", jobs, job, "The job that was timed: " + to_text(measurements[job]->settings)).value_or(job);
  } else if (measurements[job]->settings != workspace.snapshot().problem->settings) {
    paragraph("The setup has changed since this race.", colours::warning);
    explain("stale", "It was run with " + measurements[job]->job);
  }
  return measurements[job];
}

void RacePanel::draw_tab(Workspace& workspace, const Report& report) {
  const bool measured_here = source_ == Source::here;
  const Workload::Description& about = workspace.workload().about();
  const auto say_missing = [&](const char* prompt) {
    if (!workspace.racing())
      paragraph(measured_here ? prompt : fmt::format("This report has nothing of this kind for {}.", about.title));
  };
  if (tab_ == Tab::knobs) {
    knobs_.draw(workspace, report, measured_here);
    return;
  }
  if (tab_ == Tab::sizes) {
    const auto sweep = std::ranges::find(report.size_sweeps, about.name, &SizeSweep::workload);
    if (sweep == report.size_sweeps.end())
      say_missing("A sweep shows where the GPU overtakes the CPU, and where the data leaves L2.");
    if (sweep != report.size_sweeps.end()) draw_sizes(workspace, *sweep, report.machine);
    return;
  }
  if (tab_ != Tab::times && !(measured_here ? workspace.probe().device : report.machine.gpu)) {
    paragraph(fmt::format("This comes from a GPU, and {}.",
                          measured_here ? workspace.probe().problem : report.machine.no_gpu),
              colours::text);
    return;
  }
  const Measurement* measurement = draw_job(workspace, report);
  if (measurement == nullptr) {
    say_missing("A race checks each implementation against the reference, and times those that are right.");
    return;
  }
  switch (tab_) {
    case Tab::roofline: draw_roofline(workspace, *measurement, report.machine); break;
    case Tab::kernels: draw_kernels(workspace, *measurement, report.machine); break;
    case Tab::timeline: timeline_.draw(workspace, *measurement); break;
    default: draw_times(workspace, *measurement);
  }
}

RacePanel::FileAction RacePanel::draw(Workspace& workspace) {
  if (!workspace.loaded()) return FileAction::none;
  const FileAction file_action = draw_source(workspace);
  draw_tabs();
  if (workspace.racing()) {
    draw_progress(workspace);
  } else if (source_ == Source::here) {
    draw_start(workspace);
  }
  const bool offers = source_ == Source::here && !workspace.probe().device;
  ImGui::BeginChild("results", {0, offers ? -ImGui::GetFrameHeightWithSpacing() : 0});
  draw_tab(workspace, *shown(workspace));
  ImGui::EndChild();
  if (offers && button("No GPU here: see a run measured on a GPU server", "A report that comes with Warpscope",
                       ImGui::GetContentRegionAvail().x)) {
    show_shipped();
  }
  return file_action;
}

}  // namespace warpscope::ui
