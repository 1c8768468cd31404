#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "engine/report/diagnosis.hpp"
#include "ui/race/charts.hpp"
#include "ui/race/views.hpp"

namespace warpscope::ui {
namespace {

void draw_roof(double bandwidth, double peak, const std::string& peak_name) {
  const ImPlotRect limits = ImPlot::GetPlotLimits();
  const ImVec2 foot = ImPlot::PlotToPixels(limits.X.Min, limits.X.Min * bandwidth);
  const ImVec2 ridge = ImPlot::PlotToPixels(peak / bandwidth, peak);
  const ImVec2 end = ImPlot::PlotToPixels(limits.X.Max, peak);
  ImDrawList& draw = *ImPlot::GetPlotDrawList();
  draw.AddLine(foot, ridge, colours::text, 2);
  draw.AddLine(ridge, end, colours::text, 2);
  const std::string flat = fmt::format("{}: {}/s", peak_name, format_prefixed(peak));
  const std::string slope = fmt::format("copy: {}B/s", format_prefixed(bandwidth));
  draw.AddText({end.x - width_of(flat) - em(0.3F), end.y - em(1.15F)}, colours::faint, flat.c_str());
  draw.AddText({std::max(ridge.x - width_of(slope) - em(1), foot.x + em(0.2F)), ridge.y - em(0.7F)}, colours::faint,
               slope.c_str());
}

}  // namespace

void draw_roofline(const Workspace& workspace, const Measurement& measurement, const Machine& machine) {
  std::vector<std::pair<const RaceResult*, RooflinePoint>> points;
  std::vector<ColouredText> key;
  for (const RaceResult& result : measurement.results) {
    const auto point = roofline_point(result, measurement, machine);
    if (!point) continue;
    points.emplace_back(&result, *point);
    key.push_back({result.implementation, colour_of(workspace, result.implementation)});
  }
  if (points.empty() || !machine.ceilings) {
    if (!workspace.racing()) paragraph("No GPU implementation here has both a time and a model of its work.");
    return;
  }
  const double bandwidth = machine.ceilings->copy_bytes_per_second;
  const double peak = machine.ceilings->per_second(measurement.arithmetic);
  Extent across{peak / bandwidth / 4, peak / bandwidth * 4};
  Extent up{peak / 4, peak};
  for (const auto& [result, point] : points) {
    across.add(point.operations_a_byte);
    up.add(point.operations_per_second);
  }
  draw_colour_key(key);
  if (begin_log_plot("##roofline", "operations a byte, by the model", across, "operations/s, by the model", up,
                     em(11))) {
    ImPlot::PushPlotClipRect();
    draw_roof(bandwidth, peak, name_of(measurement.arithmetic));
    std::string tooltip;
    for (const auto& [result, point] : points) {
      if (!draw_point(point.operations_a_byte, point.operations_per_second,
                      colour_of(workspace, result->implementation), em(0.33F)))
        continue;
      tooltip +=
          fmt::format("{}{}: {} operations/s at {:.3g} a byte", tooltip.empty() ? "" : "\n", result->implementation,
                      format_prefixed(point.operations_per_second), point.operations_a_byte);
    }
    ImPlot::PopPlotClipRect();
    ImPlot::EndPlot();
    mark("roofline");
    if (!tooltip.empty()) hint(tooltip);
  }

  paragraph("The roof and the times are measured. Bytes and operations are counted by these models:", colours::text);
  for (const auto& [result, point] : points) {
    label(result->implementation, colour_of(workspace, result->implementation), Font::bold);
    ImGui::SameLine();
    const bool cached = machine.gpu && result->memory_bytes <= static_cast<double>(machine.gpu->l2_bytes);
    paragraph(fmt::format("{:.1f}% of the bandwidth, {:.1f}% of the arithmetic{}", 100 * point.share_of_bandwidth,
                          100 * point.share_of_arithmetic, cached ? "; its data fits in L2" : ""),
              colours::text);
    paragraph(result->cost.model);
  }
}

}  // namespace warpscope::ui
