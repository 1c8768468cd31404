#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "engine/race/sweeps.hpp"
#include "ui/race/charts.hpp"
#include "ui/race/views.hpp"

namespace warpscope::ui {
namespace {

// Draws one implementation's throughput over the sizes. Returns whether its data outgrows the L2 cache along the way.
bool draw_curve(const std::string& name, Pixel colour, const SizeSweep& sweep, double l2_bytes, std::string& tooltip) {
  ImDrawList& draw = *ImPlot::GetPlotDrawList();
  const RaceResult* last = nullptr;
  bool leaves = false;
  for (const Measurement& measurement : sweep.measurements) {
    const auto result = std::ranges::find(measurement.results, name, &RaceResult::implementation);
    if (result == measurement.results.end() || !result->timed()) continue;
    const ImVec2 point = ImPlot::PlotToPixels(result->items_per_step(), result->items_per_second);
    if (last != nullptr)
      draw.AddLine(ImPlot::PlotToPixels(last->items_per_step(), last->items_per_second), point, colour,
                   result->where == Where::device ? 2 : 1);
    if (last != nullptr && result->where == Where::device && last->memory_bytes <= l2_bytes &&
        result->memory_bytes > l2_bytes) {
      draw.AddCircle(point, em(0.42F), colour, 0, 1.5F);
      leaves = true;
    }
    if (draw_point(result->items_per_step(), result->items_per_second, colour, em(0.16F))) {
      tooltip += fmt::format("{}{} at {}: {} {}, in {}", tooltip.empty() ? "" : "\n", name, measurement.job,
                             format_prefixed(result->items_per_second), measurement.rate_unit,
                             format_bytes(result->memory_bytes));
    }
    last = &*result;
  }
  return leaves;
}

void draw_overtaking(double size) {
  const ImVec2 top{ImPlot::PlotToPixels(size, 1).x, ImPlot::GetPlotPos().y};
  ImDrawList& draw = *ImPlot::GetPlotDrawList();
  draw.AddLine(top, {top.x, top.y + ImPlot::GetPlotSize().y}, colours::faded(colours::text, 0.45F));
  draw.AddText({top.x + em(0.3F), top.y + em(0.1F)}, colours::faint, "GPU ahead");
}

void say_what_it_shows(const Machine& machine, std::optional<double> overtaking, const std::string& items,
                       bool leaves_l2) {
  if (!machine.gpu) {
    paragraph("With no GPU, there is no overtaking or L2 to show.");
    return;
  }
  if (overtaking) {
    paragraph(fmt::format("The fastest GPU kernel beats the fastest CPU code from {} {} on, transfers aside.",
                          format_prefixed(*overtaking), items),
              colours::text);
  }
  const std::string l2 = format_bytes(static_cast<double>(machine.gpu->l2_bytes));
  paragraph(leaves_l2 ? fmt::format("A ring marks the first size whose data outgrows the {} of L2.", l2)
                      : fmt::format("No implementation's data crosses the {} of L2 in this range.", l2));
}

}  // namespace

void draw_sizes(const Workspace& workspace, const SizeSweep& sweep, const Machine& machine) {
  Extent sizes;
  Extent rates;
  std::vector<ColouredText> key;
  std::vector<std::string> faults;
  for (const Measurement& measurement : sweep.measurements) {
    for (const RaceResult& result : measurement.results) {
      if (result.outcome == RaceResult::Outcome::wrong)
        faults.push_back(fmt::format("{} is wrong at {}: {}", result.implementation, measurement.job, result.note));
      if (!result.timed()) continue;
      sizes.add(result.items_per_step());
      rates.add(result.items_per_second);
      if (std::ranges::count(key, result.implementation, &ColouredText::text) == 0)
        key.push_back({result.implementation, implementation_colour(workspace.workload(), result.implementation)});
    }
  }
  for (const std::string& fault : faults) paragraph(fault, colours::bad);
  if (key.empty()) return;
  draw_colour_key(key);

  const Measurement& first = sweep.measurements.front();
  const std::string items =
      fmt::format("{} a {}", first.rate_unit.substr(0, first.rate_unit.find('/')), first.step_name);
  const auto l2_bytes = static_cast<double>(machine.gpu ? machine.gpu->l2_bytes : 0);
  const std::optional<double> overtaking = overtaking_size(sweep);
  bool leaves = false;
  std::string tooltip;
  if (begin_log_plot("##sizes", items, sizes, first.rate_unit, rates, em(machine.gpu ? 5 : 1.5F))) {
    ImPlot::PushPlotClipRect();
    if (overtaking) draw_overtaking(*overtaking);
    for (const ColouredText& entry : key)
      leaves = draw_curve(entry.text, entry.colour, sweep, l2_bytes, tooltip) || leaves;
    ImPlot::PopPlotClipRect();
    ImPlot::EndPlot();
    mark("sizes");
  }
  if (!tooltip.empty()) hint(tooltip);

  say_what_it_shows(machine, overtaking, items, leaves || workspace.racing());
}

}  // namespace warpscope::ui
