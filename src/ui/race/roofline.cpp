#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "engine/report/diagnosis.hpp"
#include "ui/race/charts.hpp"
#include "ui/race/views.hpp"

namespace warpscope::ui {
namespace {

// The slope of the bandwidth, and a flat roof for each kind of arithmetic that some point is of.
void draw_roof(const gpu::Ceilings& ceilings, const std::set<gpu::Arithmetic>& kinds) {
  const double bandwidth = ceilings.copy_bytes_per_second;
  const ImPlotRect limits = ImPlot::GetPlotLimits();
  const ImVec2 foot = ImPlot::PlotToPixels(limits.X.Min, limits.X.Min * bandwidth);
  ImDrawList& draw = *ImPlot::GetPlotDrawList();
  ImVec2 top = foot;
  float right = ImPlot::PlotToPixels(limits.X.Max, limits.Y.Max).x - em(0.3F);
  for (const gpu::Arithmetic kind : kinds) {
    const double peak = ceilings.per_second(kind);
    const ImVec2 ridge = ImPlot::PlotToPixels(peak / bandwidth, peak);
    draw.AddLine(ridge, ImPlot::PlotToPixels(limits.X.Max, peak), colours::text, 2);
    // Two roofs may be as high as each other, so the names go side by side.
    const std::string name = fmt::format("{}: {}/s", name_of(kind), format_prefixed(peak));
    right -= width_of(name);
    draw.AddText({right, ridge.y - em(1.15F)}, colours::faint, name.c_str());
    right -= em(0.6F);
    if (ridge.y < top.y) top = ridge;
  }
  draw.AddLine(foot, top, colours::text, 2);
  const std::string slope = fmt::format("copy: {}B/s", format_prefixed(bandwidth));
  draw.AddText({std::max(top.x - width_of(slope) - em(2), foot.x + em(0.2F)), top.y + em(0.3F)}, colours::faint,
               slope.c_str());
}

using RooflinePoints = std::vector<std::pair<const RaceResult*, RooflinePoint>>;

void plot_roofline(const Palette& palette, const RooflinePoints& points, const gpu::Ceilings& ceilings) {
  const double bandwidth = ceilings.copy_bytes_per_second;
  Extent across;
  Extent up;
  std::set<gpu::Arithmetic> kinds;
  for (const auto& [result, point] : points) {
    kinds.insert(point.arithmetic);
    const double peak = ceilings.per_second(point.arithmetic);
    for (const double factor : {0.25, 4.0}) across.add(peak / bandwidth * factor);
    for (const double factor : {0.25, 1.0}) up.add(peak * factor);
    across.add(point.operations_a_byte);
    up.add(point.operations_per_second);
  }
  if (begin_log_plot("##roofline", "instructions a byte", across, "instructions/s", up, em(11))) {
    ImPlot::PushPlotClipRect();
    draw_roof(ceilings, kinds);
    std::string tooltip;
    for (const auto& [result, point] : points) {
      if (!draw_point(point.operations_a_byte, point.operations_per_second, palette(result->implementation), em(0.33F)))
        continue;
      tooltip += fmt::format("{}{}: {} {} instructions/s at {:.3g} a byte", tooltip.empty() ? "" : "\n",
                             result->implementation, format_prefixed(point.operations_per_second),
                             name_of(point.arithmetic), point.operations_a_byte);
    }
    ImPlot::PopPlotClipRect();
    ImPlot::EndPlot();
    mark("roofline");
    if (!tooltip.empty()) hint(tooltip);
  }
}

}  // namespace

bool draw_roofline_chart(const Measurement& measurement, const Machine& machine, const Palette& palette) {
  RooflinePoints points;
  std::vector<ColouredText> key;
  for (const RaceResult& result : measurement.results) {
    const auto point = roofline_point(result, measurement, machine);
    if (!point) continue;
    points.emplace_back(&result, *point);
    key.push_back({result.implementation, palette(result.implementation)});
  }
  if (points.empty() || !machine.ceilings) return false;
  draw_colour_key(key);
  plot_roofline(palette, points, *machine.ceilings);
  paragraph(
      "The roof and the times are measured. Each point is of the kind of instruction that is nearest its roof, for all "
      "32 lanes.",
      colours::text);
  for (const auto& [result, point] : points) {
    label(result->implementation, palette(result->implementation), Font::bold);
    ImGui::SameLine();
    const bool cached = machine.gpu && result->memory_bytes <= static_cast<double>(machine.gpu->l2_bytes);
    paragraph(
        fmt::format("{:.1f}% of the bandwidth, {:.1f}% of the {} rate{}", 100 * point.share_of_bandwidth,
                    100 * point.share_of_arithmetic, name_of(point.arithmetic), cached ? "; its data fits in L2" : ""),
        colours::text);
    paragraph(result->cost.model);
  }
  return true;
}

void draw_roofline(const Workspace& workspace, const Measurement& measurement, const Machine& machine) {
  if (!draw_roofline_chart(measurement, machine, palette_of(workspace)) && !workspace.racing())
    paragraph("No GPU implementation here has both a time and a count of its work.");
}

}  // namespace warpscope::ui
