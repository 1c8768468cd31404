#include <fmt/format.h>
#include <implot.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "core/text.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/gui.hpp"
#include "ui/widgets/plot_row.hpp"
#include "ui/widgets/widgets.hpp"

namespace warpscope::ui {
namespace {

std::string format_reading(double value) {
  constexpr double largest_exact = 9e15;
  const bool whole = value == std::round(value) && std::abs(value) < largest_exact;
  return whole ? format_count(std::llround(value)) : fmt::format("{:.5g}", value);
}

int format_tick(double value, char* buffer, int size, void* /*unused*/) {
  const auto written = fmt::format_to_n(buffer, size - 1, "{}", format_reading(value));
  *written.out = '\0';
  return static_cast<int>(written.out - buffer);
}

void draw_curve(const ReadingLog& history, std::size_t reading, std::size_t pane, Pixel colour) {
  if (history.steps().empty()) return;
  ImPlot::SetNextLineStyle(ImColor(colour));
  if (history.steps().size() == 1) ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle);
  ImPlot::PlotLine(fmt::format("##{}", pane).c_str(), history.steps().data(), history.series()[reading].data(),
                   static_cast<int>(history.steps().size()));
}

// Each axis has a least range, so that its ticks fall on whole numbers.
void set_up_axes(const Snapshot& snapshot, std::size_t reading, float width) {
  const auto first_step = static_cast<double>(snapshot.problem->first_step);
  double last_step = first_step + 50;
  double highest = 10;
  double lowest = 0;
  for (const PaneStatus& pane : snapshot.panes) {
    if (pane.readings.steps().empty()) continue;
    const auto [least, most] = std::ranges::minmax(pane.readings.series()[reading]);
    last_step = std::max(last_step, pane.readings.steps().back());
    highest = std::max(highest, most);
    lowest = std::min(lowest, least);
  }
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_NoTickMarks, ImPlotAxisFlags_NoTickMarks);
  ImPlot::SetupAxisFormat(ImAxis_X1, format_tick);
  ImPlot::SetupAxisFormat(ImAxis_Y1, format_tick);
  // The margin keeps the last tick's label whole.
  const double margin = (last_step - first_step) * width_of(format_reading(last_step)) / std::max(width, em(8));
  ImPlot::SetupAxesLimits(first_step, last_step + margin, lowest, 1.15 * highest, ImPlotCond_Always);
}

void draw_reading(const Workspace& workspace, std::size_t index) {
  const Snapshot& snapshot = workspace.snapshot();
  const Workload::Description& about = workspace.workload().about();
  const Reading& reading = about.readings[index];
  std::string title = reading.name;
  title.front() = static_cast<char>(std::toupper(title.front()));
  plot_title(title, "by " + about.step_name);
  if (const ReadingLog& history = snapshot.panes.front().readings; !history.steps().empty()) {
    const std::string latest = fmt::format("{} {}", format_reading(history.series()[index].back()), reading.unit);
    align_right(width_of(latest));
    label(latest);
    explain(reading.name, "In the first pane, now");
  }

  const float width = ImGui::GetContentRegionAvail().x;
  if (!ImPlot::BeginPlot("##plot", {-1, -1}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) return;
  set_up_axes(snapshot, index, width);
  // A pane that agrees with the baseline gets no curve of its own. The panes are drawn last to first, so that the
  // baseline's curve is on top.
  for (std::size_t pane = snapshot.panes.size(); pane-- > 0;) {
    const PaneStatus& status = snapshot.panes[pane];
    if (!status.difference || status.difference->count != 0)
      draw_curve(status.readings, index, pane, workspace.colour(pane));
  }
  ImPlot::EndPlot();
  mark("plot");
}

}  // namespace

void draw_plot_panel(const Workspace& workspace) {
  const std::size_t count = workspace.workload().about().readings.size();
  if (!ImGui::BeginTable("readings", static_cast<int>(count))) return;
  for (std::size_t index = 0; index < count; ++index) {
    ImGui::TableNextColumn();
    ImGui::PushID(static_cast<int>(index));
    draw_reading(workspace, index);
    ImGui::PopID();
  }
  ImGui::EndTable();
}

}  // namespace warpscope::ui
